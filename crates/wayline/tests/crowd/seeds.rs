//! The seeds of a random test. `FIRST_SEED` and `SEEDS` run others than the usual few.

pub fn seeds(count: u64) -> impl Iterator<Item = u64> {
    seeds_and(count, &[])
}

/// With some seeds that reach rare states.
pub fn seeds_and(count: u64, rare: &[u64]) -> impl Iterator<Item = u64> {
    let rare = rare.iter().copied().filter(|_| std::env::var_os("SEEDS").is_none());
    let number = |name, default| std::env::var(name).map_or(default, |given| given.parse().unwrap());
    (number("FIRST_SEED", 0)..number("SEEDS", count)).chain(rare).inspect(|seed| println!("seed {seed}"))
}
