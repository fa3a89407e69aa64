//! A unit's components in its crowd's terms.

use crate::{
    fixtures::NavObstacle,
    maps::NavArea,
    requests::{Itinerary, PathRequest, SetAside},
    seniority::Seniority,
    units::{
        Access, AnyAngle, Blocs, DesiredVelocity, DirectControl, FormationRank, HoldGround, KeepIn, KeepOut, Mover,
        NavGroups, NavKeys, NavMass, NavProfile, NavState, NavTeam, Passes, Solid, Steering,
    },
};
use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    prelude::*,
};
use std::collections::BTreeSet;
use wayline::{
    Grid, PathError, Profile, Revision,
    crowd::{self, Body, Driver, Finish, Gait, InWall, Team, Traits},
};

pub(super) type Areas<'w, 's> = Query<'w, 's, &'static Seniority, (With<NavArea>, Allow<Disabled>)>;

/// What a game has put on a unit.
#[derive(QueryData)]
pub(super) struct Settings {
    mover: Option<&'static Mover>,
    is_solid: Has<Solid>,
    holds_ground: Has<HoldGround>,
    is_any_angle: Has<AnyAngle>,
    steering: Option<&'static Steering>,
    is_driven: Has<DesiredVelocity>,
    is_obstacle: Has<NavObstacle>,
    request: Option<&'static PathRequest>,
    itinerary: Option<&'static Itinerary>,
    mass: Option<&'static NavMass>,
    rank: Option<&'static FormationRank>,
    is_interrupted: Has<SetAside>,
    control: Option<&'static DirectControl>,
    state: Option<&'static NavState>,
    team: Option<&'static NavTeam>,
    profile: Option<&'static NavProfile>,
    groups: Option<&'static NavGroups>,
    keys: Option<&'static NavKeys>,
    keep_out: Option<&'static KeepOut>,
    keep_in: Option<&'static KeepIn>,
}

impl SettingsItem<'_, '_> {
    pub(super) fn traits(&self, blocs: &Blocs) -> Traits {
        let team = self.team.map_or(0, |team| team.0);
        let body = match (self.is_solid, self.holds_ground) {
            (false, _) => Body::Ghost,
            (true, false) => Body::Solid,
            (true, true) => Body::Firm,
        };
        let rolls_on = !self.is_interrupted
            && self.request.zip(self.itinerary).is_some_and(|(request, itinerary)| itinerary.rolls_on_after(request));
        let traits = self.mover.map_or(Traits::new(0.0), Mover::traits);
        self.mass
            .map_or(traits, |mass| traits.with_mass(mass.0))
            .with_body(body)
            .with_finish(if rolls_on { Finish::RollsOn } else { Finish::Stops })
            .with_in_wall(if self.is_obstacle { InWall::Stays } else { InWall::Leaves })
            .with_gait(if self.is_any_angle { Gait::AnyAngle } else { Gait::CellByCell })
            .with_team(Team(team))
            .with_alliances(blocs.of(team))
            .with_formation_rank(crowd::FormationRank(self.rank.map_or(0, |rank| rank.0)))
    }

    pub(super) fn access(&self, areas: &Areas) -> Access {
        let id = |&area: &Entity| areas.get(area).ok().copied().map(NavArea::id);
        let passes = Passes {
            keys: self.keys.map(|keys| keys.0.clone()).unwrap_or_default(),
            kept_out_of: self.keep_out.iter().flat_map(|own| &own.0).filter_map(id).collect(),
            kept_in: self.keep_in.and_then(|own| id(&own.0)),
        };
        Access::new(self.team.copied().unwrap_or_default(), passes)
    }

    pub(super) fn driver(&self) -> Driver {
        let is_moved_by_game = self.is_driven || (self.mover.is_none() && self.is_solid);
        if self.steering.is_some() && is_moved_by_game { Driver::Caller } else { Driver::Crowd }
    }

    pub(super) fn steering(&self) -> Option<crowd::Steering> {
        let groups = self.groups.copied().filter(|_| self.is_solid).unwrap_or_default();
        // A cell has room for one walker only, and a walker has only steps.
        let on_cells = || {
            let size = self.profile.map_or(1, |profile| profile.0.size());
            crowd::Steering::new(crowd::WALKER_RADIUS + f32::from(size.saturating_sub(1)) / 2.0).keeping_to_cells()
        };
        let steering = self.steering.map(|steering| steering.for_crowd(self.driver()));
        steering
            .or_else(|| (groups != NavGroups::default() || self.control.is_some()).then(on_cells))
            .map(|steering| steering.with_groups(groups.0))
    }

    pub(super) fn profile(&self, grid: &Grid, areas: &Areas) -> Profile {
        self.access(areas).profile_on(grid, self.profile)
    }

    /// The profile whose tables its routes are planned on.
    pub(super) fn shared_profile(&self, grid: &Grid) -> Result<Profile, PathError> {
        let profile = Access::new(self.team.copied().unwrap_or_default(), Passes::default())
            .profile_on(grid, self.profile)
            .without_bans();
        self.steering().map_or(Ok(profile.clone()), |steering| steering.widen(&profile))
    }

    pub(super) fn needs_walker(&self) -> bool {
        self.is_tracked() || self.request.is_some()
    }

    /// Zero unless a `Mover` is steered directly.
    pub(super) fn direction(&self) -> Vec3 {
        self.control.filter(|_| self.is_mover()).map_or(Vec3::ZERO, |control| control.0)
    }

    pub(super) fn heading(&self) -> Vec3 {
        self.state.map_or(Vec3::ZERO, NavState::heading)
    }

    pub(super) fn has_plans(&self) -> bool {
        self.request.is_some() || self.itinerary.is_some_and(|itinerary| itinerary.stops().len() > 0)
    }

    pub(super) fn is_mover(&self) -> bool {
        self.mover.is_some()
    }

    /// Otherwise the game steers it, and it gets a path from where it asked.
    pub(super) fn is_tracked(&self) -> bool {
        self.mover.is_some() || self.is_solid
    }
}

#[derive(SystemParam)]
pub(super) struct Profiles<'w, 's> {
    of_units: Query<'w, 's, Settings, Or<(With<NavProfile>, With<Steering>, With<NavTeam>, With<Mover>)>>,
    /// Listed at most once a tick, when a grid is full.
    in_use: Local<'s, Option<(Revision, BTreeSet<Profile>)>>,
}

impl Profiles<'_, '_> {
    pub(super) fn begin_substep(&mut self) {
        *self.in_use = None;
    }

    /// Has a grid serve a profile, if need be in place of those that no unit has any more.
    pub(super) fn admit(&mut self, grid: &mut Grid, profile: &Profile) -> Result<(), PathError> {
        let admitted = grid.keep_tables_for(profile);
        if admitted != Err(PathError::TooManyProfiles) {
            return admitted;
        }
        self.in_use.take_if(|(listed_for, _)| !listed_for.is_same_grid(grid.revision()));
        let list = || (grid.revision(), self.of_units.iter().flat_map(|own| own.shared_profile(grid)).collect());
        let (_, in_use) = self.in_use.get_or_insert_with(list);
        grid.retain_profiles(|profile| in_use.contains(profile));
        grid.keep_tables_for(profile)
    }
}
