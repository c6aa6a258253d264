//! Finds the examples, links and headings in as much of Markdown as the manual uses.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Page {
    /// Its path in the repository.
    pub name: String,
    pub blocks: Vec<Block>,
    pub spans: Vec<Span>,
    pub links: Vec<(usize, String)>,
    pub anchors: Vec<String>,
}

/// A fenced block.
pub struct Block {
    pub line: usize,
    /// What follows the opening fence.
    pub kind: String,
    pub text: String,
}

/// Code within a line.
pub struct Span {
    pub line: usize,
    pub text: String,
    /// The heading of its column, if it begins a table's cell or continues a list that does.
    pub column: Option<String>,
    /// The JSON that follows, in "`ROUTE` with `{…}`".
    pub body: Option<String>,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().into()
}

fn pages_under(folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(repository().join(folder)).unwrap().map(Result::unwrap);
    let pages = files.flat_map(|file| match format!("{folder}/{}", file.file_name().display()) {
        name if file.path().is_dir() => pages_under(&name),
        name => Vec::from_iter(name.ends_with(".md").then_some(name)),
    });
    pages.collect()
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    words.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

fn cells(row: &str) -> Vec<String> {
    row.replace("\\|", "¦").split('|').map(|cell| cell.trim().replace('¦', "|")).collect()
}

impl Page {
    /// The README is first.
    pub fn all() -> Vec<Page> {
        let names = ["README.md".into()].into_iter().chain(pages_under("docs"));
        names.map(|name| Page::parse(&name, &std::fs::read_to_string(repository().join(&name)).unwrap())).collect()
    }

    pub fn parse(name: &str, text: &str) -> Page {
        let mut page = Page { name: name.into(), ..Page::default() };
        let (mut lines, mut columns) = ((1..).zip(text.lines()), Vec::new());
        while let Some((line, text)) = lines.next() {
            if let Some((indent, kind)) = text.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
                let inside = lines.by_ref().map(|(_, text)| text).take_while(|text| text.trim() != "```");
                let text = inside.flat_map(|text| [text.strip_prefix(indent).unwrap_or(text), "\n"]).collect();
                page.blocks.push(Block { line, kind: kind.into(), text });
            } else if text.trim_start().starts_with('|') {
                if columns.is_empty() {
                    columns = cells(text);
                }
                cells(text).iter().zip(&columns).for_each(|(cell, column)| page.read(line, cell, Some(column)));
            } else {
                columns.clear();
                page.anchors.extend(text.starts_with('#').then(|| anchor(text)));
                let mut text = text.to_owned();
                while text.matches('`').count() % 2 == 1 {
                    let (_, more) = lines.next().unwrap_or_else(|| panic!("{name}:{line}: a backtick is not closed"));
                    text = format!("{text} {}", more.trim());
                }
                page.read(line, &text, None);
            }
        }
        page
    }

    fn read(&mut self, line: usize, text: &str, mut column: Option<&String>) {
        let parts: Vec<&str> = text.split('`').collect();
        for (index, part) in parts.iter().enumerate() {
            if index % 2 == 0 {
                let targets = part.split("](").skip(1).filter_map(|rest| rest.split(')').next());
                self.links.extend(targets.map(|target| (line, target.into())));
                column = column.filter(|_| ["", ", "].contains(part));
            } else {
                let body = parts.get(index + 2).filter(|json| parts[index + 1] == " with " && json.starts_with('{'));
                let (text, body) = (part.to_string(), body.map(|json| json.to_string()));
                self.spans.push(Span { line, text, column: column.cloned(), body });
            }
        }
    }
}
