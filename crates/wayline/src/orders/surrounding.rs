//! Shares out the directions round a target among those that are to surround it.

use crate::{
    agents::{Agents, Chase, Slot, Spacing, TargetId},
    motors::{Motors, Plane},
};
use glam::Vec2;
use std::{collections::BTreeMap, f32::consts::TAU};

/// The members of each pack, as of when it last had its directions.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Packs(Vec<Vec<Slot>>);

impl Packs {
    /// A pack spreads afresh whenever one joins or leaves it.
    pub(super) fn spread(&mut self, agents: &mut Agents, motors: &Motors, pursuers: &[Slot]) {
        let mut packs = BTreeMap::<TargetId, Vec<Slot>>::new();
        let spacing =
            |agents: &Agents, slot| agents.targets().pursuit(slot).map(|(own, _)| (own.target, own.manner.spacing));
        for &slot in pursuers {
            if let Some((target, Spacing::AllRound(_))) = spacing(agents, slot) {
                packs.entry(target).or_default().push(slot);
            }
        }
        // The targets' ids may differ between peers in lock-step.
        let mut packs: Vec<Vec<Slot>> = packs.into_values().collect();
        packs.sort_unstable();
        for pack in &packs {
            let has_newcomer =
                pack.iter().any(|&slot| matches!(spacing(agents, slot), Some((_, Spacing::AllRound(None)))));
            if has_newcomer || self.0.binary_search(pack).is_err() {
                share_directions(agents, motors, pack);
            }
        }
        self.0 = packs;
    }
}

/// They keep their order round the target, so no two cross.
fn share_directions(agents: &mut Agents, motors: &Motors, pack: &[Slot]) {
    let Some((_, target)) = agents.targets().pursuit(pack[0]) else { return };
    let plane = Plane(agents.lattice().tiling);
    let outward =
        |slot| plane.point(motors.state(agents, slot).position - target.middle(plane.0)).normalize_or(Vec2::X);
    let mut members: Vec<(Slot, Vec2)> = pack.iter().map(|&slot| (slot, outward(slot))).collect();
    let side = members.iter().map(|&(_, outward)| outward).sum::<Vec2>().normalize_or(Vec2::X);
    // It grows with the angle from the far side, and takes no arc tangent.
    let round = |outward: Vec2| (1.0 - side.dot(outward)).copysign(side.perp_dot(outward));
    members.sort_by(|a, b| round(a.1).total_cmp(&round(b.1)));
    let half_step = turn_by(TAU / (2 * pack.len()) as f32);
    let mut direction = (-side).rotate(half_step);
    for (slot, _) in members {
        if let Some((pursuer, _)) = agents.targets_mut().pursuit_of(slot) {
            (pursuer.manner.spacing, pursuer.chase, pursuer.post) =
                (Spacing::AllRound(Some(direction)), Chase::Unaimed, None);
        }
        direction = direction.rotate(half_step).rotate(half_step).normalize();
    }
}

/// The cosine and sine of an angle, by doubling a tiny one. The library's differ between platforms.
pub(super) fn turn_by(angle: f32) -> Vec2 {
    (0..8).fold(Vec2::new(1.0, angle / 256.0).normalize(), |turn, _| turn.rotate(turn).normalize())
}
