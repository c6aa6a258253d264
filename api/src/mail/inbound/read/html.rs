//! HTML to the lines that its reader sees, with `>` before those that are quoted or part of a signature.
//!
//! It reads tokens and builds no tree, so its time is linear in the input however that is nested.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const MAX_DEPTH: usize = 256;
const BLOCKS: [&str; 23] = [
    "address",
    "article",
    "blockquote",
    "body",
    "center",
    "dd",
    "div",
    "dt",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "table",
    "tr",
    "ul",
];
const VOID: [&str; 9] = ["area", "base", "br", "col", "hr", "img", "input", "link", "meta"];
/// Text that is not shown, or that the sender has struck out.
const UNSEEN: [&str; 7] = ["del", "s", "script", "strike", "style", "template", "title"];

/// What mail programs call the element that holds a quote, where they do not say "quote".
const QUOTE_NAMES: [&str; 5] =
    ["messagereplysection", "olk_src_body_section", "isforwardcontent", "isreplycontent", "moz-forward-container"];

#[derive(Clone, Copy, Default)]
struct Style {
    quoted: bool,
    unseen: bool,
    keeps_line_breaks: bool,
}

#[derive(Default)]
struct Rendering {
    text: String,
    line: String,
    line_is_quoted: bool,
    open: Vec<(String, Style)>,
    /// Elements opened beyond [`MAX_DEPTH`]. Their text is left out, since it might be quoted.
    too_deep: usize,
}

pub fn to_text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Rendering::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.end_block();
    page.text
}

impl Rendering {
    fn style(&self) -> Style {
        self.open.last().map(|(_, style)| *style).unwrap_or_default()
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        match name.as_str() {
            "br" => self.end_line(),
            "td" | "th" => self.write(" "),
            name if BLOCKS.contains(&name) => self.end_block(),
            _ => {}
        }
        if tag.self_closing || VOID.contains(&name.as_str()) {
            return;
        }
        // These two need no end tag.
        if matches!(name.as_str(), "p" | "li") && self.open.last().is_some_and(|(open, _)| *open == name) {
            self.open.pop();
        }
        if self.open.len() == MAX_DEPTH {
            self.too_deep += 1;
        } else {
            let style = styled(self.style(), &name, tag);
            self.open.push((name, style));
        }
    }

    fn end(&mut self, name: &str) {
        if BLOCKS.contains(&name) {
            self.end_block();
        }
        if self.too_deep > 0 {
            self.too_deep -= 1;
        } else if let Some(index) = self.open.iter().rposition(|(open, _)| open == name) {
            self.open.truncate(index);
        }
    }

    fn write(&mut self, text: &str) {
        let style = self.style();
        if style.unseen || self.too_deep > 0 {
            return;
        }
        for c in text.chars() {
            if c == '\u{2028}' || c == '\n' && style.keeps_line_breaks {
                self.end_line();
            } else if !c.is_ascii_whitespace() {
                self.line_is_quoted |= style.quoted && self.line.is_empty();
                if self.line_is_quoted || !style.quoted {
                    self.line.push(c);
                }
            } else if !self.line.is_empty() && !self.line.ends_with(' ') {
                self.line.push(' ');
            }
        }
    }

    fn end_block(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.line_is_quoted) {
            self.text.push_str("> ");
        }
        self.text.push_str(&std::mem::take(&mut self.line));
        self.text.push('\n');
    }
}

fn styled(outer: Style, name: &str, tag: &StartTag<()>) -> Style {
    let attribute = |name: &str| {
        let value = tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).to_lowercase());
        value.unwrap_or_default().replace(' ', "")
    };
    let (css, names) = (attribute("style"), attribute("class") + &*attribute("id") + &*attribute("name"));
    // Older iPhones put the whole reply inside `AppleMailSignature`, and Gmail's inline replies are inside `gmail_quote`.
    let is_signature = names.contains("signature") && !names.contains("applemailsignature");
    // A mail program's indent button makes a `blockquote` with no bar beside it.
    let is_indent =
        ["border:none", "border:0", "border-left:none", "border-style:none"].iter().any(|it| css.contains(it))
            && !css.contains("solid")
            && !names.contains("quote")
            && attribute("type").is_empty()
            && attribute("cite").is_empty();
    let is_quote = name == "blockquote" && !is_indent
        || names.contains("quote") && !names.contains("gmail_quote")
        || QUOTE_NAMES.iter().any(|quote| names.contains(quote));
    Style {
        quoted: outer.quoted || is_quote || is_signature,
        unseen: outer.unseen || UNSEEN.contains(&name) || css.contains("display:none") || css.contains("line-through"),
        keeps_line_breaks: outer.keeps_line_breaks || name == "pre" || css.contains("white-space:pre"),
    }
}
