//! One file of cases, in whichever form.

use std::io::Write;
use std::path::Path;

use super::lines::Lines;
use super::{Case, Context, sheet, stream};
use crate::error::Result;
use crate::output::Stdout;

pub(super) enum File<'a> {
    /// At the first case.
    Lines(Lines<'a>),
    Document(&'a Path, String),
    Sheet(&'a Path, String),
}

impl<'a> File<'a> {
    /// Tells the form from the name and the first line; `None` for a blank file.
    pub(super) fn open(path: &'a Path) -> Result<Option<Self>> {
        let named =
            |extension| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        let mut lines = Lines::open(path)?;
        if named("jsonl") {
            lines.keep_short()?;
        }
        if !lines.advance()? {
            return Ok(None);
        }
        let first = lines.current().bytes.trim_ascii();
        Ok(Some(if named("json") || first == b"{" || first.starts_with(b"[") && !named("csv") {
            Self::Document(path, lines.into_text()?)
        } else if first.starts_with(b"{") || named("jsonl") {
            lines.keep_short()?;
            Self::Lines(lines)
        } else {
            Self::Sheet(path, lines.into_text()?)
        }))
    }

    fn path(&self) -> &'a Path {
        match *self {
            Self::Lines(ref lines) => lines.path,
            Self::Document(path, _) | Self::Sheet(path, _) => path,
        }
    }

    /// Hands each case to `visit` in order, and says whether there was one.
    pub(super) fn for_each(
        self,
        context: &Context,
        out: &mut Stdout,
        visit: &mut impl FnMut(Case<'_>, &mut Stdout) -> Result<()>,
    ) -> Result<bool> {
        let (path, mut has_cases) = (self.path(), false);
        let mut visit = |case: Case<'_>, out: &mut Stdout| {
            has_cases = true;
            case.warnings.iter().for_each(|it| context.warnings.tell(path, &case.label(), it));
            visit(case, out)
        };
        match self {
            Self::Document(path, text) => {
                stream::document(path, &text, context, |case| visit(case, out))?
            }
            Self::Sheet(path, text) => sheet::read(path, &text, context, |case| visit(case, out))?,
            Self::Lines(mut lines) => {
                for position in 1.. {
                    stream::line(lines.current(), position, context, |case| visit(case, out))?;
                    // The writer of the input may be waiting for this reply.
                    if lines.may_block() {
                        out.flush()?;
                    }
                    if !lines.advance()? {
                        break;
                    }
                }
            }
        }
        Ok(has_cases)
    }
}
