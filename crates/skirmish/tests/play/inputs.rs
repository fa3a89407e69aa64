use crate::scene::YARD;
use skirmish::{
    game::{Arena, PlayerName},
    net::{BadCode, JoinCode},
};

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let clean = String::from(YARD.parse::<Arena>().unwrap());
    let saved = format!("\u{feff}{}\r\n\r\n", YARD.to_lowercase().replace('\n', " \t\r\n\r\n"));
    for text in [saved, YARD.replace('\n', "\r")] {
        assert_eq!(String::from(text.parse::<Arena>().unwrap()), clean);
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("", "no camp A"),
        ("A*B\n\n..", "line 3: this row has 2 cells"),
        ("A*B\n....", "line 2: this row has 4 cells"),
        ("A*B\n.é.", "line 2: 'é' is not one of"),
        ("A*B\n..a", "line 2: camp A is there twice"),
        ("A*B.D", "no camp C"),
        ("A.B", "beacons (*), not 0"),
        ("A.B\n###\n.*.", "line 3: '*' cannot be reached"),
        (&"A*B\n".repeat(257), "at most 256 cells"),
        (&".".repeat(257), "at most 256 cells"),
    ] {
        let error = text.parse::<Arena>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// `ROUNDS` makes it a longer fuzz.
#[test]
fn a_damaged_map_code_or_name_is_refused_or_reads_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scraps = ["\n", "\r", " ", "A", "c", "D", "*", "#", "~", "é", "ß", "\u{feff}", "\0", "-", "0", ""];
    for _ in 0..std::env::var("ROUNDS").map_or(5000, |rounds| rounds.parse::<u64>().unwrap()) {
        let mut text: Vec<char> = rng.choice([YARD, "A*B\n.,=\n", "0000-0000-0000"]).unwrap().chars().collect();
        for _ in 0..rng.u8(1..6) {
            let at = rng.usize(..text.len());
            text.splice(at..at + rng.usize(..2), rng.choice(scraps).unwrap().chars());
        }
        let text = String::from_iter(text);
        if let Ok(arena) = text.parse::<Arena>() {
            assert!(String::from(arena.clone()).parse::<Arena>().unwrap().grid().iter().eq(arena.grid().iter()));
        }
        assert!(text.parse::<JoinCode>().into_iter().all(|code| code.to_string().parse() == Ok(code)));
        assert!(text.parse::<PlayerName>().into_iter().all(|name| name.to_string().parse() == Ok(name)));
    }
}

#[test]
fn a_code_survives_being_retyped_and_any_one_slip_is_caught() {
    let code = JoinCode::random();
    let text = code.to_string();
    let retyped = text.to_lowercase().replace('-', " ").replace('0', "o").replace('1', "l");
    assert!(retyped.parse() == Ok(code) && code != JoinCode::random());
    for (index, symbol) in text.char_indices().filter(|&(_, symbol)| symbol != '-') {
        for other in ["2", "J", "Z"].into_iter().filter(|other| !other.contains(symbol)) {
            let slip = [&text[..index], other, &text[index + 1..]].concat();
            assert_eq!(slip.parse::<JoinCode>().err(), Some(BadCode::Mistyped));
        }
    }
    assert_eq!(text[1..].parse::<JoinCode>().err(), Some(BadCode::Shape));
}

#[test]
fn a_name_is_short_plain_text() {
    assert_eq!(" Zoë O'Neil ".parse::<PlayerName>().unwrap().to_string(), "Zoë O'Neil");
    for name in ["", " ", "seventeen letters", "a\nb", "\x1b[31m", "a\u{202e}b", "<b>"] {
        assert!(name.parse::<PlayerName>().is_err(), "{name:?}");
    }
}
