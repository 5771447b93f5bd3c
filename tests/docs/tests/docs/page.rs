//! What the tests read from a Markdown page.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("REPOSITORY")).join(path)
}

/// Fails with every complaint at once.
#[track_caller]
pub fn assert_none(complaints: impl IntoIterator<Item = String>) {
    let complaints = Vec::from_iter(complaints);
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}

/// The words of `text` that stand in backticks.
pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// A row of a table. Its cells keep their backticks, and lose other markup.
pub struct Row {
    pub heading: String,
    cells: Vec<(String, String)>,
}

impl Row {
    pub fn get(&self, column: &str) -> Option<&str> {
        self.cells.iter().find(|(name, _)| name == column).map(|(_, cell)| cell.as_str())
    }
}

pub struct Block {
    pub info: String,
    pub code: String,
}

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub text: String,
    pub headings: Vec<String>,
    /// The targets of its links and images.
    pub links: Vec<String>,
    pub rows: Vec<Row>,
    pub blocks: Vec<Block>,
}

impl Page {
    pub fn all() -> impl Iterator<Item = Self> {
        env!("PAGES").split(',').map(Self::read)
    }

    pub fn read(path: impl AsRef<Path>) -> Self {
        let source = fs::read_to_string(in_repository(&path)).unwrap();
        let mut page = Self { path: path.as_ref().into(), ..Self::default() };
        let (mut text, mut info) = (String::new(), String::new());
        let (mut columns, mut cells) = (Vec::new(), Vec::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Text(more) => text += &more,
                Event::Code(code) => text += &format!("`{code}`"),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string())
                }
                Event::Start(Tag::Heading { .. } | Tag::TableCell) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    info = if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { "".into() };
                }
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push(Block { info: info.clone(), code: text.clone() })
                }
                Event::End(TagEnd::TableCell) => cells.push(text.clone()),
                Event::End(TagEnd::TableHead) => columns = std::mem::take(&mut cells),
                Event::End(TagEnd::TableRow) => page.rows.push(Row {
                    heading: page.headings.last().cloned().unwrap_or_default(),
                    cells: columns.iter().cloned().zip(cells.drain(..)).collect(),
                }),
                _ => {}
            }
        }
        Self { text: source, ..page }
    }
}
