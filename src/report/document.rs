//! A document that can be written as Markdown or as HTML. Text is escaped here, and only here.

use std::fmt::Write;

use super::text;

pub(super) enum Block {
    /// A level, an anchor and the words.
    Heading(usize, String, String),
    Paragraph(Line),
    List(Vec<Line>),
    Table(Table),
    /// Lines in a fixed-width face.
    Verbatim(Vec<String>),
    /// Hidden until the reader asks for it.
    Folded(String, Vec<Block>),
    /// A path, and what the picture shows.
    Picture(String, String),
}

pub(super) struct Table {
    /// For the style sheet.
    pub class: &'static str,
    pub header: Vec<Line>,
    pub rows: Vec<Vec<Line>>,
}

/// A paragraph, or a cell of a table.
#[derive(Clone, Default)]
pub(super) struct Line {
    tone: Option<Tone>,
    spans: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Good,
    Bad,
    /// Bad, and against a promise.
    Alarm,
    Doubt,
}

#[derive(Clone)]
struct Span {
    style: Style,
    words: String,
    link: Option<Link>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Strong,
    Code,
    /// Small print, on a line of its own.
    Aside,
    Break,
}

/// Paths and anchors are made of slugs, so they need no escaping.
#[derive(Clone)]
pub(super) enum Link {
    Path(String),
    /// A page of the report in the reader's format: its path without an extension, and an anchor.
    Page(String, Option<String>),
    FrontPage,
}

/// Where a document is stored. The paths of links are relative to the report's directory.
#[derive(Clone, Copy)]
pub(super) enum Location {
    Root,
    Subdirectory,
    /// Outside any report, so links to other files and pictures are omitted.
    Standalone,
}

impl Location {
    fn resolve(self, path: &str) -> Option<String> {
        match self {
            Self::Root => Some(path.to_owned()),
            Self::Subdirectory => Some(format!("../{path}")),
            Self::Standalone => None,
        }
    }
}

impl Block {
    pub fn heading(level: usize, words: &str) -> Self {
        Self::Heading(level, text::slug(words), words.to_owned())
    }

    pub fn paragraph(words: impl Into<Line>) -> Self {
        Self::Paragraph(words.into())
    }

    pub fn table<T: Into<Line>>(
        class: &'static str,
        header: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<Line>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self::Table(Table { class, header, rows: rows.into_iter().collect() })
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(words: T) -> Self {
        Self::default().text(words)
    }
}

impl Line {
    pub fn toned(tone: Tone) -> Self {
        Self { tone: Some(tone), spans: Vec::new() }
    }

    pub fn name(words: impl AsRef<str>) -> Self {
        Self::default().code(words)
    }

    pub fn text(self, words: impl AsRef<str>) -> Self {
        self.push(Style::Plain, words.as_ref())
    }

    pub fn strong(self, words: impl AsRef<str>) -> Self {
        self.push(Style::Strong, words.as_ref())
    }

    pub fn code(self, words: impl AsRef<str>) -> Self {
        self.push(Style::Code, words.as_ref())
    }

    pub fn aside(self, words: impl AsRef<str>) -> Self {
        self.push(Style::Aside, words.as_ref())
    }

    /// Starts a new line, unless it is at the start of one.
    pub fn newline(mut self) -> Self {
        if !self.spans.is_empty() {
            self.spans.push(Span { style: Style::Break, words: String::new(), link: None });
        }
        self
    }

    /// Makes a link of the words last added.
    pub fn link(mut self, link: Option<impl Into<Link>>) -> Self {
        if let Some(span) = self.spans.last_mut() {
            span.link = link.map(Into::into);
        }
        self
    }

    fn push(mut self, style: Style, words: &str) -> Self {
        if !words.is_empty() {
            self.spans.push(Span { style, words: words.to_owned(), link: None });
        }
        self
    }

    fn markdown(&self, location: Location) -> String {
        let mut out = String::from(match self.tone {
            Some(Tone::Good) => "✓ ",
            Some(Tone::Bad) => "✗ ",
            Some(Tone::Alarm) => "‼ ",
            Some(Tone::Doubt) => "? ",
            None => "",
        });
        for (index, Span { style, words, link }) in self.spans.iter().enumerate() {
            let is_tame = |c: char| c.is_ascii_alphanumeric() || " -_.,:=/".contains(c);
            let escaped = text::markdown(words);
            let shown = match style {
                Style::Plain => escaped,
                Style::Strong => format!("**{}**", escaped.trim()),
                Style::Code if words.chars().all(is_tame) => format!("`{words}`"),
                Style::Code => format!("<code>{escaped}</code>"),
                Style::Aside => format!("<sub>{escaped}</sub>"),
                Style::Break => String::new(),
            };
            if index > 0 && matches!(style, Style::Aside | Style::Break) {
                out.push_str("<br>");
            }
            out.push_str(&match link.as_ref().and_then(|link| link.resolve("md", location)) {
                Some(target) => format!("[{shown}]({target})"),
                None => shown,
            });
        }
        out
    }

    /// As the element `tag`.
    fn html(&self, tag: &str, location: Location) -> String {
        let class = match self.tone {
            Some(Tone::Good) => " class=good",
            Some(Tone::Bad) => " class=bad",
            Some(Tone::Alarm) => " class=alarm",
            Some(Tone::Doubt) => " class=doubt",
            None => "",
        };
        let mut out = format!("<{tag}{class}>");
        for (index, Span { style, words, link }) in self.spans.iter().enumerate() {
            let mut shown = text::html(words);
            if let Some(target) = link.as_ref().and_then(|link| link.resolve("html", location)) {
                shown = format!("<a href=\"{target}\">{shown}</a>");
            }
            out.push_str(&match style {
                Style::Plain => shown,
                Style::Strong => format!("<b>{shown}</b>"),
                Style::Code => format!("<code>{shown}</code>"),
                Style::Aside => format!("<small>{shown}</small>"),
                // Small print ends its own line.
                Style::Break if self.spans[index - 1].style == Style::Aside => String::new(),
                Style::Break => "<br>".to_owned(),
            });
        }
        out + &format!("</{tag}>")
    }
}

impl From<String> for Link {
    fn from(path: String) -> Self {
        Self::Path(path)
    }
}

impl Link {
    pub fn to_page(path: &str) -> Option<Self> {
        Some(Self::Page(path.to_owned(), None))
    }

    fn resolve(&self, extension: &str, location: Location) -> Option<String> {
        match self {
            Self::Path(anchor) if anchor.starts_with('#') => Some(anchor.clone()),
            Self::Path(path) => location.resolve(path),
            Self::Page(path, None) => location.resolve(&format!("{path}.{extension}")),
            Self::Page(path, Some(anchor)) => {
                location.resolve(&format!("{path}.{extension}#{anchor}"))
            }
            Self::FrontPage if extension == "md" => location.resolve("README.md"),
            Self::FrontPage => location.resolve("index.html"),
        }
    }
}

pub(super) fn markdown(blocks: &[Block], location: Location) -> String {
    let row = |cells: &[Line]| {
        format!(
            "| {} |",
            cells.iter().map(|cell| cell.markdown(location)).collect::<Vec<_>>().join(" | ")
        )
    };
    let block = |block: &Block| match block {
        Block::Heading(level, anchor, words) => {
            // GitHub makes the anchor itself where the words are plain enough.
            let implied = words.to_lowercase().replace(' ', "-") == *anchor;
            let anchor = if implied { String::new() } else { format!("<a id=\"{anchor}\"></a>") };
            format!("{} {anchor}{}", "#".repeat(*level), text::markdown(words))
        }
        Block::Paragraph(line) => line.markdown(location),
        Block::List(lines) => lines
            .iter()
            .map(|line| format!("- {}", line.markdown(location)))
            .collect::<Vec<_>>()
            .join("\n"),
        Block::Table(Table { header, rows, .. }) => {
            let head = format!("{}\n|{}", row(header), "---|".repeat(header.len()));
            rows.iter().fold(head, |table, cells| table + "\n" + &row(cells))
        }
        Block::Verbatim(lines) => verbatim(lines),
        Block::Folded(summary, blocks) => format!(
            "<details><summary>{}</summary>\n\n{}\n</details>",
            text::html(summary),
            markdown(blocks, location)
        ),
        Block::Picture(path, words) => location
            .resolve(path)
            .map(|path| format!("![{}]({path})", text::markdown(words)))
            .unwrap_or_default(),
    };
    blocks.iter().map(block).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub(super) fn html(blocks: &[Block], location: Location) -> String {
    let all =
        |lines: &[Line], tag| lines.iter().map(|line| line.html(tag, location)).collect::<String>();
    let mut out = String::new();
    for block in blocks {
        let _ = match block {
            Block::Heading(level, anchor, words) => {
                writeln!(out, "<h{level} id=\"{anchor}\">{}</h{level}>", text::html(words))
            }
            Block::Paragraph(line) => writeln!(out, "{}", line.html("p", location)),
            Block::List(lines) => writeln!(out, "<ul>{}</ul>", all(lines, "li")),
            Block::Table(Table { class, header, rows }) => {
                let rows = rows.iter().map(|cells| format!("<tr>{}</tr>\n", all(cells, "td")));
                writeln!(
                    out,
                    "<div class=scroll tabindex=0><table class=\"{class}\"><thead><tr>{}</tr>\
                     </thead>\n<tbody>{}</tbody></table></div>",
                    all(header, "th"),
                    rows.collect::<String>()
                )
            }
            Block::Verbatim(lines) => writeln!(out, "{}", verbatim(lines)),
            Block::Folded(summary, blocks) => writeln!(
                out,
                "<details><summary>{}</summary>\n{}</details>",
                text::html(summary),
                html(blocks, location)
            ),
            Block::Picture(path, words) => writeln!(
                out,
                "<div class=scroll><img src=\"{}\" alt=\"{}\"></div>",
                location.resolve(path).unwrap_or_default(),
                text::html(words)
            ),
        };
    }
    out
}

/// Markdown passes this element through, so it serves both formats.
fn verbatim(lines: &[String]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| text::html(line)).collect();
    format!("<pre>{}</pre>", lines.join("\n"))
}
