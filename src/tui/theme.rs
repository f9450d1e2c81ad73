//! Themes: a style for each tone that the views use.

use std::collections::HashMap;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::text::suggest;
use crate::workspace::user_config;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");
const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Text,
    Dim,
    Strong,
    Accent,
    Good,
    Bad,
    Warn,
    Info,
    /// The second curve of a chart.
    Second,
    Changed,
    Selected,
    Border,
    Focus,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Look {
    fg: Option<Color>,
    bg: Option<Color>,
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
    reverse: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    format: u32,
    styles: HashMap<Tone, Look>,
}

impl Theme {
    /// A theme file, a theme in the user's own themes folder, or a bundled one.
    pub fn load(name: &str) -> Result<Self, String> {
        let bundled = |name: &str| {
            BUNDLED
                .get_file(format!("{name}.toml"))
                .map(|file| file.contents().to_vec())
        };
        let own = user_config().map(|folder| folder.join("themes").join(format!("{name}.toml")));
        let bytes = match [Some(PathBuf::from(name)), own]
            .into_iter()
            .flatten()
            .find(|path| path.is_file())
        {
            Some(path) => std::fs::read(&path)
                .map_err(|error| format!("{} cannot be read: {error}", path.display()))?,
            None => bundled(name).ok_or_else(|| {
                let names = BUNDLED
                    .files()
                    .filter_map(|file| file.path().file_stem()?.to_str());
                format!(
                    "there is no theme or theme file '{name}'; {}",
                    suggest(name, names)
                )
            })?,
        };
        let parse = |bytes: &[u8]| {
            toml::from_str::<Self>(&encoding_rs::UTF_8.decode(bytes).0)
                .map_err(|e| format!("theme {name}: {e}"))
        };
        let (mut theme, over) = (
            parse(&bundled("default").unwrap_or_default())?,
            parse(&bytes)?,
        );
        if over.format > FORMAT {
            return Err(format!(
                "the theme {name} has format {}; upgrade stepdeck to use it",
                over.format
            ));
        }
        theme.styles.extend(over.styles);
        Ok(theme)
    }

    pub fn style(&self, tone: Tone) -> Style {
        let Look {
            fg,
            bg,
            bold,
            dim,
            italic,
            underline,
            reverse,
        } = self.styles.get(&tone).copied().unwrap_or_default();
        let modifiers = [
            (bold, Modifier::BOLD),
            (dim, Modifier::DIM),
            (italic, Modifier::ITALIC),
            (underline, Modifier::UNDERLINED),
            (reverse, Modifier::REVERSED),
        ];
        let add_modifier = modifiers
            .into_iter()
            .filter(|(on, _)| *on)
            .map(|(_, modifier)| modifier)
            .collect();
        Style {
            fg,
            bg,
            add_modifier,
            ..Style::default()
        }
    }
}
