//! The seeds of a random test. `FIRST_SEED` and `SEEDS` run others than the usual few.

pub fn seeds(count: u64) -> impl Iterator<Item = u64> {
    let number = |name, default| std::env::var(name).map_or(default, |given| given.parse().unwrap());
    (number("FIRST_SEED", 0)..number("SEEDS", count)).inspect(|seed| println!("seed {seed}"))
}
