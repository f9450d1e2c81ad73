//! Names the slips that people make in JSON, token by token.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Findings, Span};

type Slip = (&'static str, &'static str);

pub fn find_slips(text: &str, findings: &mut Findings) {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut report = |span: Span, slip: Option<Slip>| {
        slip.map(|(problem, fix)| findings.error(span, problem, fix))
    };
    let mut previous: Option<(Token, Span)> = None;
    let mut in_object = Vec::new();
    let mut scanned = 0;
    loop {
        let token = scanner.scan();
        let start = text.floor_char_boundary(scanner.token_start());
        if let Some(at) =
            text[scanned.min(start)..start].find(|c| !matches!(c, ' ' | '\t' | '\r' | '\n'))
        {
            report(
                Span::at(scanned + at),
                Some(("this is not a plain space", "retype it as a space")),
            );
        }
        let Ok(Some(token)) = token else {
            report(Span::at(start), unscannable(&text[start..]));
            return;
        };
        let span = Span {
            start,
            end: text.floor_char_boundary(scanner.token_end()),
        };
        scanned = span.end;
        report(span, spelling(&token, &text[span.start..span.end]));
        let is_inside = !in_object.is_empty();
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::OpenBrace | Token::OpenBracket => in_object.push(token == Token::OpenBrace),
            Token::CloseBrace | Token::CloseBracket => drop(in_object.pop()),
            _ => {}
        }
        if let Some((before, at)) = previous.as_ref().filter(|_| is_inside) {
            let glued =
                text[..at.start].ends_with(|c: char| c.is_ascii_digit()) && at.end == span.start;
            report(
                *at,
                sequence(before, &token, glued && in_object.last() == Some(&true)),
            );
        }
        previous = Some((token, span));
    }
}

fn unscannable(rest: &str) -> Option<Slip> {
    match rest.chars().next()? {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            Some(("this is a curly quote", "use straight double quotes: \""))
        }
        '−' | '–' => Some(("this is a dash, not a minus sign", "use the hyphen: -")),
        '`' => Some((
            "this looks like a Markdown code fence",
            "delete the lines with the backticks",
        )),
        '#' => Some((
            "JSON has no comments",
            "remove it, or move it into a label or description",
        )),
        '<' | '=' | '>' => Some((
            "this looks like a merge conflict, or is not JSON",
            "resolve the conflict",
        )),
        '\u{feff}' | '\u{200b}' => Some(("there is an invisible character here", "delete it")),
        _ => None,
    }
}

fn spelling(token: &Token, raw: &str) -> Option<Slip> {
    match token {
        Token::CommentLine(_) | Token::CommentBlock(_) => unscannable("#"),
        Token::Word("True" | "False" | "TRUE" | "FALSE" | "None" | "NULL" | "Null") => Some((
            "JSON does not know this word",
            "write true, false or null, in small letters",
        )),
        Token::Word(_) => {
            unscannable(raw).or(Some(("this needs quotes", "put it in double quotes")))
        }
        Token::String(_) if raw.starts_with('\'') => {
            Some(("JSON has no single quotes", "use double quotes"))
        }
        Token::String(_) if raw.contains(|c: char| c < ' ') => Some((
            "this text holds a line break or a tab",
            "close the quote, or write \\n or \\t",
        )),
        Token::Number(_) if serde_json::from_str::<serde::de::IgnoredAny>(raw).is_err() => Some((
            "JSON does not allow this spelling of a number",
            "write it like 12, -0.5 or 1e3",
        )),
        _ => None,
    }
}

fn sequence(before: &Token, token: &Token, glued_in_object: bool) -> Option<Slip> {
    let is_scalar = |t: &Token| {
        matches!(
            t,
            Token::String(_) | Token::Number(_) | Token::Boolean(_) | Token::Null
        )
    };
    let closes = |t: &Token| matches!(t, Token::CloseBrace | Token::CloseBracket);
    let opens = matches!(token, Token::OpenBrace | Token::OpenBracket);
    match (before, token) {
        (Token::Comma, _) if closes(token) => Some((
            "JSON allows no comma after the last item",
            "remove this comma",
        )),
        (Token::Comma, Token::Number(_)) if glued_in_object => Some((
            "this looks like a decimal comma",
            "write a point, as in 1.5, and no thousands separator",
        )),
        _ if (is_scalar(before) || closes(before)) && (is_scalar(token) || opens) => {
            Some(("a comma or a colon is missing after this", "add it"))
        }
        _ => None,
    }
}
