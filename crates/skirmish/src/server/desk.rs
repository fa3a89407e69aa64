//! Answers knocks with tokens, at a bounded rate.
//!
//! Invariant: netcode never has more handshakes pending than are issued in a token's life, which is far below its
//! limit.

use crate::net::{
    JoinCode, Porter,
    transport::{self, PrivateKey},
};
use std::{collections::HashMap, net::IpAddr, time::Duration};

/// So many at once, and then one in each interval.
#[derive(Clone, Copy)]
struct Rate {
    burst: u32,
    interval: Duration,
}

const KNOCKS_FROM_ONE: Rate = Rate { burst: 16, interval: Duration::from_millis(125) };
/// Each costs a check of the code, and a place in the table of senders.
const KNOCKS: Rate = Rate { burst: 256, interval: Duration::from_millis(1) };
const TOKENS: Rate = Rate { burst: 64, interval: Duration::from_millis(25) };

/// When what has been spent of a rate will have been made up for.
#[derive(Default)]
struct Spent(Duration);

impl Spent {
    /// Returns whether there was one left to spend.
    fn spend(&mut self, Rate { burst, interval }: Rate, now: Duration) -> bool {
        let until = self.0.max(now) + interval;
        let is_allowed = until <= now + interval * burst;
        if is_allowed {
            self.0 = until;
        }
        is_allowed
    }
}

pub(super) struct Desk {
    porter: Porter,
    private_key: PrivateKey,
    senders: HashMap<IpAddr, Spent>,
    knocks: Spent,
    tokens: Spent,
}

impl Desk {
    pub(super) fn new(porter: Porter, private_key: PrivateKey) -> Self {
        Self { porter, private_key, senders: HashMap::new(), knocks: Spent::default(), tokens: Spent::default() }
    }

    pub(super) fn code(&self) -> JoinCode {
        self.porter.code()
    }

    pub(super) fn forget_quiet_senders(&mut self, now: Duration) {
        self.senders.retain(|_, spent| spent.0 > now);
    }

    /// `now` is by netcode's clock. A sender's own allowance comes first, so that one alone cannot use up the others'.
    pub(super) fn answer(&mut self, from: IpAddr, knock: &[u8], now: Duration) -> Option<Vec<u8>> {
        let is_within_own = self.senders.get_mut(&from).is_none_or(|own| own.spend(KNOCKS_FROM_ONE, now));
        if !is_within_own || !self.knocks.spend(KNOCKS, now) {
            return None;
        }
        self.senders.entry(from).or_insert(Spent(now + KNOCKS_FROM_ONE.interval));
        let Some(visitor) = self.porter.admit(knock) else { return Some(Porter::refusal()) };
        let token = self.tokens.spend(TOKENS, now).then(|| transport::token(now, visitor.pass, &self.private_key))?;
        visitor.answer(&token.ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{Knock, PlayerKey, TOKEN_LIFE};
    use std::net::Ipv4Addr;

    /// No socket is involved, so the addresses are only names.
    #[test]
    fn knocks_from_everywhere_get_few_tokens_and_leave_nothing_behind() {
        let mut desk = Desk::new(Porter::new().unwrap(), [7; 32]);
        let knock = Knock::new(desk.code(), PlayerKey::random()).unwrap();
        let moments = (0..1000).map(|at| (Ipv4Addr::from_bits(at).into(), TOKEN_LIFE * at / 1000));
        let tokens = moments.filter_map(|(from, now)| desk.answer(from, knock.datagram(), now)).count();
        assert!((400..=464).contains(&tokens), "{tokens}");
        desk.forget_quiet_senders(TOKEN_LIFE * 2);
        assert!(desk.senders.is_empty());
    }
}
