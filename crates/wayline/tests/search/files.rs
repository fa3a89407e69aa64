use wayline::*;

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.@S\nWT.\n";
const SCENARIO: &str = "version 1\n0\tmy map.map\t3\t2\t0\t0\t2\t1\t2.5\n";

/// The text as different people and editors would save it.
fn as_saved(text: &str) -> Vec<String> {
    let by_line = |ending: &str| text.replace('\n', ending);
    let spaced = [
        by_line("\r\n"),
        by_line("\r"),
        by_line(" \t\n"),
        by_line("\n\n"),
        by_line("\n  "),
        text.replace(' ', "\t"),
        text.replace('\t', "  "),
    ];
    [format!("\u{feff}{text}"), text.trim_end().into(), text.to_uppercase(), text.to_lowercase()]
        .into_iter()
        .chain(spaced)
        .collect()
}

fn cells(grid: Result<Grid, ParseError>) -> Vec<(UVec2, Terrain)> {
    grid.unwrap().iter().collect()
}

#[test]
fn a_map_counts_rows_from_the_top_and_a_picture_from_the_bottom() {
    let map = Grid::from_moving_ai(MAP, Moves::Four).unwrap();
    assert_eq!(
        (map.size(), map.get((1, 0)), map.get((2, 1))),
        (UVec2::new(3, 2), Some(Terrain::WALL), Some(Terrain::OPEN))
    );
    assert_eq!(map.get((0, 1)).unwrap().kind(), TerrainKind::WATER);
    let picture = Grid::from_picture("#.\n.5", Moves::Four).unwrap();
    assert_eq!((picture.get((0, 1)), picture.get((1, 0))), (Some(Terrain::WALL), Some(Terrain::weighted(5))));
    let trip = Trip::from_moving_ai(SCENARIO).unwrap()[0];
    assert_eq!((trip.start, trip.goal, trip.cost), (UVec2::ZERO, UVec2::new(2, 1), 2.5));
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    for text in as_saved(MAP) {
        assert_eq!(
            cells(Grid::from_moving_ai(&text, Moves::Four)),
            cells(Grid::from_moving_ai(MAP, Moves::Four)),
            "{text:?}"
        );
    }
    for text in as_saved("#.~\n.5.\n") {
        assert_eq!(
            cells(Grid::from_picture(&text, Moves::Four)),
            cells(Grid::from_picture("#.~\n.5.", Moves::Four)),
            "{text:?}"
        );
    }
    for text in as_saved(SCENARIO) {
        assert_eq!(Trip::from_moving_ai(&text), Trip::from_moving_ai(SCENARIO), "{text:?}");
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let map = |text: &str| Grid::from_moving_ai(text, Moves::Four).unwrap_err().to_string();
    assert_eq!(map(" \n"), "line 1: the text is empty");
    assert_eq!(map(&MAP.replace("WT.", "WT")), "line 6: this row has 2 cells, but the map is 3 wide");
    assert_eq!(map(&MAP.replace("WT.\n", "")), "line 5: the text ends after 1 of 2 rows");
    assert_eq!(map(&format!("{MAP}...")), "line 7: the header promises only 2 rows");
    assert_eq!(map(&MAP.replace("width 3\n", "")), "line 3: the header has no `width` line");
    assert_eq!(map(&MAP.replace('3', "99999999999999999999999")), "line 3: a map has at most 8192 cells a side");
    assert_eq!(map("height 8192\nwidth 8192\nmap\n"), "line 3: the text ends after 0 of 8192 rows");
    assert!(map(&MAP.replace('@', "\u{1b}")).starts_with(r"line 5: '\u{1b}' in column 2"));
    let picture = |text: &str| Grid::from_picture(text, Moves::Four).unwrap_err();
    assert_eq!((picture("..\n\n...").line, picture(&".".repeat(8193)).cause), (3, ParseCause::TooLarge));
    let scenario = |text: &str| Trip::from_moving_ai(text).unwrap_err().to_string();
    assert!(scenario(&SCENARIO.replace('\n', " ")).starts_with("line 1: expected a `version` line"));
    assert!(scenario(&SCENARIO.replace("2.5", "2,5")).starts_with("line 2: expected a length"));
    assert!(scenario(&SCENARIO.replace("\t2\t1\t", "\t3\t1\t")).starts_with("line 2: expected a cell on the map"));
}

/// `ROUNDS` makes it a longer fuzz.
#[test]
fn damaged_files_give_an_error_on_a_real_line_or_a_result() {
    let mut rng = fastrand::Rng::with_seed(3);
    let scraps = [
        "\n",
        "\r",
        " ",
        "\t",
        "0",
        "9",
        "8192",
        "4294967296",
        "-",
        "é",
        "\u{feff}",
        "\u{2003}",
        "\0",
        ".",
        "@",
        "e",
        "nan",
        "map\n",
        "width 1\n",
        "height 1\n",
        "",
    ];
    for _ in 0..std::env::var("ROUNDS").map_or(20_000, |rounds| rounds.parse::<u64>().unwrap()) {
        let mut text: Vec<char> = rng.choice([MAP, SCENARIO, "#.~\n.5.\n"]).unwrap().chars().collect();
        for _ in 0..rng.u8(1..7) {
            let at = rng.usize(..text.len());
            text.splice(at..at + rng.usize(..2), rng.choice(scraps).unwrap().chars());
        }
        let text = String::from_iter(text);
        let errors = [
            Grid::from_moving_ai(&text, Moves::Four).err(),
            Grid::from_picture(&text, Moves::Four).err(),
            Trip::from_moving_ai(&text).err(),
        ];
        let lines = text.replace("\r\n", "\n").replace('\r', "\n").lines().count();
        assert!(errors.iter().flatten().all(|error| (1..=lines).contains(&error.line)), "{text:?}");
    }
}
