//! How far a unit's request has got.
//!
//! Invariant: a request is closed once, and only whoever closes it triggers its outcome.

use crate::{
    maps::MapCell,
    units::{Membership, Unit},
};
use bevy::{ecs::entity::MapEntities, prelude::*};
use wayline::crowd::WalkerId;

/// Tells one request of a unit from the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Serial(u64);

impl Serial {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Ties together the requests of one `GroupMove`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupId(pub(crate) u64);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Status {
    /// There is no request, or it has had its outcome.
    #[default]
    Closed,
    Unsent,
    /// If the unit has joined a crowd since, it must be sent again.
    SentTo(Membership),
}

/// On everything that has a `PathRequest`, or once had.
#[derive(Component, Default, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct RequestRecord {
    serial: Serial,
    status: Status,
    group: Option<GroupId>,
    /// The map that its cells are of, if the unit has left that through a link.
    origin: Option<Entity>,
    choice: Option<Box<Choice>>,
}

/// What has been settled about a goal that leaves it open.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Choice {
    /// The end of a step or a swap, or a wanderer's home.
    Cell(MapCell),
    /// Its place in a group that it has left for a while, with the point there along the axes.
    Place(MapCell, Vec2),
    /// One of many entities, if any has been chosen, and those that were chosen in vain.
    Job(Option<Entity>, Vec<Entity>),
}

impl RequestRecord {
    pub(crate) fn open(&mut self) {
        *self = Self { serial: self.serial.next(), status: Status::Unsent, group: None, origin: None, choice: None };
    }

    /// Returns whether it was open.
    pub(crate) fn close(&mut self) -> bool {
        std::mem::take(&mut self.status) != Status::Closed
    }

    pub(crate) fn is_open(&self) -> bool {
        self.status != Status::Closed
    }

    pub(crate) fn serial(&self) -> Serial {
        self.serial
    }

    /// Whether the unit's walker is carrying it out.
    pub(crate) fn is_sent(&self, unit: &Unit) -> bool {
        unit.membership().is_some_and(|membership| self.status == Status::SentTo(membership))
    }

    /// The walker that it was last sent to.
    pub(crate) fn walker(&self) -> Option<WalkerId> {
        if let Status::SentTo(membership) = self.status { Some(membership.walker) } else { None }
    }

    pub(crate) fn note_sent(&mut self, membership: Membership) {
        self.status = Status::SentTo(membership);
    }

    pub(crate) fn send_again(&mut self) {
        self.status = Status::Unsent;
    }

    pub(crate) fn note_leaving(&mut self, map: Entity) {
        self.origin.get_or_insert(map);
    }

    pub(crate) fn origin(&self) -> Option<Entity> {
        self.origin
    }

    pub(crate) fn end(&self) -> Option<MapCell> {
        if let Some(&Choice::Cell(cell)) = self.choice.as_deref() { Some(cell) } else { None }
    }

    pub(crate) fn settle_end(&mut self, cell: MapCell) {
        self.choice = Some(Box::new(Choice::Cell(cell)));
    }

    pub(crate) fn place(&self) -> Option<(MapCell, Vec2)> {
        if let Some(&Choice::Place(cell, point)) = self.choice.as_deref() { Some((cell, point)) } else { None }
    }

    pub(crate) fn keep_place(&mut self, cell: MapCell, point: Vec2) {
        self.choice = Some(Box::new(Choice::Place(cell, point)));
    }

    /// Takes over what was settled about the same request before it was set aside. A job is chosen afresh.
    pub(crate) fn resume(&mut self, old: Self) {
        (self.group, self.origin) = (old.group, old.origin);
        self.choice = old.choice.filter(|choice| !matches!(**choice, Choice::Job(..)));
    }

    pub(crate) fn job(&self) -> Option<Entity> {
        if let Some(&Choice::Job(job, _)) = self.choice.as_deref() { job } else { None }
    }

    pub(crate) fn passed_over(&self) -> &[Entity] {
        if let Some(Choice::Job(_, passed_over)) = self.choice.as_deref() { passed_over } else { &[] }
    }

    pub(crate) fn take_job(&mut self, job: Entity) {
        self.choice = Some(Box::new(Choice::Job(Some(job), self.passed_over().to_vec())));
    }

    /// Returns whether there was a job to give up. The request is then to be sent again.
    pub(crate) fn pass_over_job(&mut self) -> bool {
        let Some(Choice::Job(job @ Some(_), passed_over)) = self.choice.as_deref_mut() else { return false };
        passed_over.extend(job.take());
        self.status = Status::Unsent;
        true
    }

    pub(crate) fn group(&self) -> Option<GroupId> {
        self.group
    }

    pub(crate) fn join_group(&mut self, group: GroupId) {
        self.group = Some(group);
    }
}

impl MapEntities for RequestRecord {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.origin.map_entities(mapper);
        if let Status::SentTo(membership) = &mut self.status {
            membership.map_entities(mapper);
        }
        match self.choice.as_deref_mut() {
            Some(Choice::Cell(cell) | Choice::Place(cell, _)) => cell.map_entities(mapper),
            Some(Choice::Job(job, passed_over)) => {
                job.iter_mut().chain(passed_over).for_each(|job| job.map_entities(mapper))
            }
            None => {}
        }
    }
}
