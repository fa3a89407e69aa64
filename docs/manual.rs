//! Compiles and runs the code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("getting-started.md")]
#[doc = include_str!("concepts.md")]
#[doc = include_str!("guide-rts.md")]
#[doc = include_str!("guide-action.md")]
#[doc = include_str!("guide-colony.md")]
#[doc = include_str!("orders.md")]
#[doc = include_str!("recipes.md")]
#[doc = include_str!("maps.md")]
#[doc = include_str!("worlds.md")]
#[doc = include_str!("free-movement.md")]
#[doc = include_str!("bodies.md")]
#[doc = include_str!("battles.md")]
#[doc = include_str!("colonies.md")]
#[doc = include_str!("algorithms.md")]
#[doc = include_str!("core.md")]
#[doc = include_str!("saves.md")]
#[doc = include_str!("multiplayer.md")]
#[doc = include_str!("troubleshooting.md")]
#[doc = include_str!("skirmish.md")]
mod pages {}

#[cfg(test)]
mod colony;
#[cfg(test)]
mod physics;
#[cfg(test)]
mod siege;
#[cfg(test)]
mod touch;

#[test]
fn the_readme_shows_the_minimal_example_which_has_at_most_fifteen_lines_about_navigation() {
    let minimal = include_str!("../examples/minimal.rs");
    assert!(include_str!("../README.md").contains(minimal));
    assert!(minimal.lines().filter(|line| line.ends_with("// nav")).count() <= 15);
}

#[cfg(unix)]
#[test]
fn the_workflow_runs_every_check_and_names_no_other() {
    use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt};
    let is_script = |file: &fs::DirEntry| {
        file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0)
    };
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci")).unwrap().map(Result::unwrap);
    let scripts: BTreeSet<_> =
        files.filter(is_script).map(|file| format!(".ci/{}", file.file_name().display())).collect();
    let matrix =
        include_str!("../.github/workflows/ci.yml").lines().find_map(|line| line.split_once("script: [")).unwrap().1;
    let called = include_str!("../.ci/run").lines().filter_map(|line| line.split(' ').next());
    let run = matrix.trim_end_matches(']').split(", ").chain(called.filter(|word| word.starts_with(".ci/")));
    assert_eq!(run.map(String::from).collect::<BTreeSet<_>>(), scripts);
}
