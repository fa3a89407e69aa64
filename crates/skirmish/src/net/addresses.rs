//! The addresses under which a server on every network can be joined.

use if_addrs::{IfAddr, Interface};
use std::net::{IpAddr, SocketAddr};

/// An address of this machine, with the length of its network's prefix.
type Own = (IpAddr, u8);

pub(crate) fn joinable(listening: SocketAddr, interfaces: Vec<Interface>) -> Vec<SocketAddr> {
    let live = interfaces.into_iter().filter(|interface| interface.is_oper_up() || interface.is_loopback());
    let own = live.map(|interface| match interface.addr {
        IfAddr::V4(own) => (own.ip.into(), own.prefixlen),
        IfAddr::V6(own) => (own.ip.into(), own.prefixlen),
    });
    let of_its_family = answering(own).into_iter().filter(|ip| ip.is_ipv4() == listening.is_ipv4());
    of_its_family.map(|ip| SocketAddr::new(ip, listening.port())).collect()
}

/// A client drops replies from any address but the one that it dialled, and a machine answers each network from its
/// first address there. A link-local address needs a scope, which only the client's machine knows.
fn answering(own: impl Iterator<Item = Own>) -> Vec<IpAddr> {
    let mut networks = Vec::new();
    let is_first = |&(ip, prefix): &Own| {
        let (bits, length) = match ip {
            IpAddr::V4(ip) => (ip.to_bits().into(), 32_u32),
            IpAddr::V6(ip) if ip.is_unicast_link_local() => return false,
            IpAddr::V6(ip) => (ip.to_bits(), 128),
        };
        let network = (length, bits.checked_shr(length.saturating_sub(prefix.into())));
        (!networks.contains(&network)).then(|| networks.push(network)).is_some()
    };
    own.filter(is_first).map(|(ip, _)| ip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_addresses_of_a_network_and_link_local_ones_are_not_named() {
        let own = [("192.0.2.7", 24), ("192.0.2.9", 24), ("198.51.100.1", 24), ("fe80::1", 64), ("2001:db8::1", 64)];
        let named = answering(own.into_iter().map(|(ip, prefix)| (ip.parse().unwrap(), prefix)));
        assert_eq!(named, ["192.0.2.7", "198.51.100.1", "2001:db8::1"].map(|ip| ip.parse::<IpAddr>().unwrap()));
    }
}
