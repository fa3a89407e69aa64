//! Compiles and runs the code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("getting-started.md")]
#[doc = include_str!("orders.md")]
#[doc = include_str!("recipes.md")]
#[doc = include_str!("maps.md")]
#[doc = include_str!("worlds.md")]
#[doc = include_str!("free-movement.md")]
#[doc = include_str!("algorithms.md")]
#[doc = include_str!("saves.md")]
#[doc = include_str!("troubleshooting.md")]
#[doc = include_str!("skirmish.md")]
mod pages {}

#[test]
fn the_readme_shows_the_minimal_example_which_has_at_most_fifteen_lines_about_navigation() {
    let minimal = include_str!("../examples/minimal.rs");
    assert!(include_str!("../README.md").contains(minimal));
    assert!(minimal.lines().filter(|line| line.ends_with("// nav")).count() <= 15);
}
