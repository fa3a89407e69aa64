//! Which teams make way for each other.

use bevy::prelude::*;
use std::collections::BTreeSet;
use wayline::crowd::Alliances;

/// Pairs of [teams](crate::NavTeam) whose units make way for each other as teammates do. Each team keeps its own fog
/// and overlay costs. The ally of an ally is not an ally, unless that pair is listed too.
///
/// Teams that are all allied with each other count as one alliance. There can be 32 alliances. Any more are logged as a
/// warning and ignored.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.insert_resource(NavAlliances::default().with(1, 2).with(3, 4));
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[must_use]
pub struct NavAlliances {
    /// Sorted, each with the lower team first.
    pub(crate) pairs: Vec<(u32, u32)>,
}

impl NavAlliances {
    /// Adds an alliance between the teams `first` and `second`.
    pub fn with(mut self, first: u32, second: u32) -> Self {
        self.insert(first, second);
        self
    }

    /// Allies two teams, from the next tick on.
    pub fn insert(&mut self, first: u32, second: u32) {
        let pair = (first.min(second), first.max(second));
        if let Err(at) = self.pairs.binary_search(&pair) {
            self.pairs.insert(at, pair);
        }
    }

    /// Ends the alliance of two teams.
    pub fn remove(&mut self, first: u32, second: u32) {
        self.pairs.retain(|&pair| pair != (first.min(second), first.max(second)));
    }

    /// Whether `first` and `second` are allied, or are the same team.
    pub fn are_allied(&self, first: u32, second: u32) -> bool {
        first == second || self.pairs.binary_search(&(first.min(second), first.max(second))).is_ok()
    }
}

/// The alliances as the crowds know them: sets of teams that are all allied with each other.
#[derive(Resource, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Blocs {
    made_from: NavAlliances,
    teams: Vec<BTreeSet<u32>>,
}

impl Blocs {
    /// Returns whether the alliances have changed.
    pub(crate) fn follow(&mut self, alliances: &NavAlliances) -> bool {
        if self.made_from == *alliances {
            return false;
        }
        *self = Self { made_from: alliances.clone(), teams: Vec::new() };
        let everyone: BTreeSet<u32> = alliances.pairs.iter().flat_map(|&(first, second)| [first, second]).collect();
        for &(first, second) in &alliances.pairs {
            if first == second || self.teams.iter().any(|bloc| bloc.contains(&first) && bloc.contains(&second)) {
                continue;
            }
            if self.teams.len() == u32::BITS as usize {
                warn!(
                    "NavAlliances has more than 32 alliances, so teams {first} and {second} and later pairs are left out"
                );
                break;
            }
            let mut bloc = BTreeSet::from([first, second]);
            for &team in &everyone {
                if bloc.iter().all(|&member| alliances.are_allied(member, team)) {
                    bloc.insert(team);
                }
            }
            self.teams.push(bloc);
        }
        true
    }

    pub(crate) fn of(&self, team: u32) -> Alliances {
        Alliances(self.teams.iter().zip(0..).map(|(bloc, bit)| u32::from(bloc.contains(&team)) << bit).sum())
    }
}
