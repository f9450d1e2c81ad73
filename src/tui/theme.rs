//! Themes: a style for each tone that the screens use.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::text::suggest;
use crate::workspace::user_config;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");
/// The bundled theme that gives every style that another leaves out.
const DEFAULT: &str = "default";
/// The newest format of theme files that this version reads.
const FORMAT: u32 = 1;

/// What a piece of the screen means. The theme says how that looks. The names are the keys of a
/// theme file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// Plain text. Its background is that of the whole screen.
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
    /// A value that has just changed.
    Changed,
    /// The row under the cursor.
    Selected,
    Border,
    /// The border of the part that takes the keys.
    Focus,
}

#[derive(Debug, thiserror::Error)]
pub enum ThemeError {
    #[error("there is no theme or theme file '{name}'; {suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error("{path} cannot be read: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("theme {name}: {cause}")]
    Malformed {
        name: String,
        cause: Box<toml::de::Error>,
    },
    #[error("the theme {name} has format {format}; upgrade stepdeck to use it")]
    Newer { name: String, format: u32 },
}

#[derive(Debug)]
pub struct Theme {
    styles: HashMap<Tone, Style>,
}

impl Theme {
    /// Loads a theme file, a theme in the user's own themes folder, or a bundled one.
    pub fn load(name: &str) -> Result<Self, ThemeError> {
        let default = ThemeFile::parse(DEFAULT, bundled(DEFAULT)?)?;
        let chosen = ThemeFile::parse(name, &read(name)?)?;

        let mut styles = HashMap::new();
        for (tone, entry) in default.styles.into_iter().chain(chosen.styles) {
            styles.insert(tone, entry.style());
        }
        Ok(Self { styles })
    }

    pub fn style(&self, tone: Tone) -> Style {
        self.styles.get(&tone).copied().unwrap_or_default()
    }
}

/// The text of a theme. A file of the user's outranks a bundled theme of the same name.
fn read(name: &str) -> Result<Vec<u8>, ThemeError> {
    let mut candidates = vec![PathBuf::from(name)];
    if let Some(folder) = user_config() {
        candidates.push(folder.join("themes").join(format!("{name}.toml")));
    }

    match candidates.into_iter().find(|path| path.is_file()) {
        Some(path) => std::fs::read(&path).map_err(|cause| ThemeError::Unreadable { path, cause }),
        None => Ok(bundled(name)?.to_vec()),
    }
}

fn bundled(name: &str) -> Result<&'static [u8], ThemeError> {
    if let Some(file) = BUNDLED.get_file(format!("{name}.toml")) {
        return Ok(file.contents());
    }

    let names = BUNDLED
        .files()
        .filter_map(|file| file.path().file_stem()?.to_str());
    Err(ThemeError::Unknown {
        name: name.to_owned(),
        suggestion: suggest(name, names),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThemeFile {
    format: u32,
    styles: HashMap<Tone, StyleEntry>,
}

impl ThemeFile {
    fn parse(name: &str, bytes: &[u8]) -> Result<Self, ThemeError> {
        // Decoding also takes off the byte order mark that some Windows editors write.
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        let file: Self = toml::from_str(&text).map_err(|cause| ThemeError::Malformed {
            name: name.to_owned(),
            cause: Box::new(cause),
        })?;

        if file.format > FORMAT {
            return Err(ThemeError::Newer {
                name: name.to_owned(),
                format: file.format,
            });
        }
        Ok(file)
    }
}

/// One style, as a theme file spells it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StyleEntry {
    fg: Option<Color>,
    bg: Option<Color>,
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
    reverse: bool,
}

impl StyleEntry {
    fn style(&self) -> Style {
        let mut modifiers = Modifier::empty();
        modifiers.set(Modifier::BOLD, self.bold);
        modifiers.set(Modifier::DIM, self.dim);
        modifiers.set(Modifier::ITALIC, self.italic);
        modifiers.set(Modifier::UNDERLINED, self.underline);
        modifiers.set(Modifier::REVERSED, self.reverse);

        Style {
            fg: self.fg,
            bg: self.bg,
            add_modifier: modifiers,
            ..Style::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contrast ratios that WCAG 2 asks of lines and symbols, of text, and of enhanced text.
    const FOR_LINES: f64 = 3.0;
    const FOR_TEXT: f64 = 4.5;
    const ENHANCED: f64 = 7.0;

    /// The red, green and blue of a colour that is the same in every terminal.
    fn channels(colour: Color) -> [u8; 3] {
        const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

        match colour {
            Color::Rgb(red, green, blue) => [red, green, blue],
            Color::Indexed(index @ 16..=231) => {
                let place = usize::from(index - 16);
                [place / 36, place / 6 % 6, place % 6].map(|level| CUBE_LEVELS[level])
            }
            Color::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
            _ => panic!("{colour} depends on the terminal's palette"),
        }
    }

    /// Relative luminance, as WCAG 2 defines it.
    fn luminance(colour: Color) -> f64 {
        let [red, green, blue] = channels(colour).map(|channel| {
            let share = f64::from(channel) / 255.0;
            if share <= 0.04045 {
                share / 12.92
            } else {
                ((share + 0.055) / 1.055).powf(2.4)
            }
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    fn contrast(one: Color, other: Color) -> f64 {
        let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
        ratio.max(1.0 / ratio)
    }

    fn load_text(text: &str) -> Result<Theme, ThemeError> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("own.toml");
        std::fs::write(&path, text).unwrap();
        Theme::load(path.to_str().unwrap())
    }

    #[test]
    fn contrast_is_measured_as_wcag_does() {
        let white = Color::Indexed(231);
        assert!((contrast(Color::Indexed(16), white) - 21.0).abs() < 1e-9);
        assert!((contrast(white, Color::Indexed(243)) - 4.54).abs() < 0.01);
    }

    #[test]
    fn every_colour_of_a_theme_can_be_read_on_its_background() {
        let themes = [
            ("dark", FOR_TEXT, FOR_LINES),
            ("light", FOR_TEXT, FOR_LINES),
            ("high-contrast", ENHANCED, ENHANCED),
        ];

        for (name, for_text, for_borders) in themes {
            let theme = Theme::load(name).unwrap();
            for (&tone, &style) in &theme.styles {
                let shown = theme.style(Tone::Text).patch(style);
                let ratio = contrast(shown.fg.unwrap(), shown.bg.unwrap());
                let least = match tone {
                    Tone::Border => for_borders,
                    _ => for_text,
                };
                assert!(ratio >= least, "{tone:?} in {name} has {ratio:.2}");
            }
        }
    }

    /// No colour reaches the ratio for text on both of these backgrounds.
    #[test]
    fn the_default_theme_can_be_read_on_dark_and_on_light() {
        let backgrounds = [Color::Rgb(30, 30, 30), Color::Rgb(255, 255, 255)];

        for (tone, style) in Theme::load("default").unwrap().styles {
            assert_eq!(style.bg, None, "{tone:?} has a background");

            // Of the terminal's own colours only its text and its red are used, and those are not
            // ours to measure.
            let colour = match style.fg {
                None | Some(Color::Red) => continue,
                Some(colour) => colour,
            };
            for background in backgrounds {
                let ratio = contrast(colour, background);
                assert!(ratio >= FOR_LINES, "{tone:?} has {ratio:.2}");
            }
        }
    }

    #[test]
    fn mono_has_no_colour() {
        for (tone, style) in Theme::load("mono").unwrap().styles {
            assert_eq!((style.fg, style.bg), (None, None), "{tone:?}");
        }
    }

    #[test]
    fn a_theme_file_of_format_1_still_loads() {
        let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/v1/theme.toml");
        let expected = Style::new().fg(Color::Indexed(203)).bold();
        assert_eq!(Theme::load(stored).unwrap().style(Tone::Bad), expected);
    }

    #[test]
    fn what_a_theme_leaves_out_comes_from_the_default() {
        let own = load_text("format = 1\n[styles]\nbad = { italic = true }").unwrap();
        let default = Theme::load("default").unwrap();

        assert_eq!(own.style(Tone::Bad), Style::new().italic());
        assert_eq!(own.style(Tone::Good), default.style(Tone::Good));
    }

    #[test]
    fn a_theme_that_cannot_be_used_says_why() {
        let newer = load_text("format = 2\n[styles]").unwrap_err();
        assert!(newer.to_string().contains("upgrade stepdeck"), "{newer}");

        let misspelt = load_text("format = 1\n[styles]\nbad = { fg = \"rad\" }").unwrap_err();
        assert!(misspelt.to_string().contains("line 3"), "{misspelt}");

        let unknown = Theme::load("ligth").unwrap_err();
        assert!(unknown.to_string().contains("light"), "{unknown}");
    }
}
