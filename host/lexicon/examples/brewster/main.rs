//! Chapter 4 of Brewster's thesis on open data, as Markdown tables beside his own.
//!
//! `cargo xtask paper brewster` runs this with a data folder, a folder for the figures, and the
//! names of the parts to print.

mod checks;
mod corpora;
mod lexicons;
mod reviews;
mod sentiment;
mod table;

use std::path::Path;

use anyhow::bail;

use corpora::Corpora;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [data, figures, parts @ ..] = &arguments[..] else {
        bail!("usage: brewster DATA FIGURES [checks] [lexicons] [sentiment]");
    };
    let data = Path::new(data);
    let corpora = Corpora::read(data)?;
    println!("# Brewster (2010) on open data\n\n{}", corpora::STAND_INS);
    for part in parts {
        match part.as_str() {
            "checks" => checks::print(data)?,
            "lexicons" => lexicons::print(&corpora, Path::new(figures))?,
            "sentiment" => sentiment::print(&corpora, data)?,
            _ => bail!("there is no part named {part:?}"),
        }
    }
    Ok(())
}
