use crate::game::{Arena, Score, rules};
use std::{net::SocketAddr, path::Path};

/// A seat that always held its even share of the beacons would take this many seconds to win.
const EVEN_MATCH: u32 = 160;

/// What a host chooses.
#[derive(clap::Args, Clone, Debug)]
pub struct Settings {
    /// Where to listen, on UDP. Use 0.0.0.0:7373 to let other machines join, or port 0 for any free one
    #[arg(long, default_value_t = crate::net::DEFAULT_ADDRESS)]
    pub address: SocketAddr,
    /// How many squads play, 2 to 4. Bots command those that no player has
    #[arg(long, default_value_t = *rules::SEATS.start())]
    pub seats: u8,
    /// A text file to play on, in place of the built-in map: . grass, = road, , mud, ~ water, # wall, * beacon, and A
    /// to D for the camps
    #[arg(long, value_name = "FILE", value_parser = |path: &str| Arena::read(Path::new(path)))]
    pub map: Option<Arena>,
    /// Units in each squad, 1 to 250
    #[arg(long, default_value_t = rules::SQUAD)]
    pub squad: u8,
    /// The score that wins. The default suits a match of about three minutes
    #[arg(long, value_parser = |text: &str| text.parse().map(Score))]
    pub target: Option<Score>,
}

impl Default for Settings {
    fn default() -> Self {
        let address = crate::net::DEFAULT_ADDRESS;
        let seats = *rules::SEATS.start();
        Self { address, seats, map: None, squad: rules::SQUAD, target: None }
    }
}

impl Settings {
    pub(super) fn target_on(&self, arena: &Arena) -> Score {
        self.target.unwrap_or(Score(EVEN_MATCH * arena.beacons().len() as u32 / u32::from(self.seats)))
    }
}
