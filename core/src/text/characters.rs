//! What part each character plays in a word.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Separates words.
    Space,
    /// Runs together with its like: letters and digits.
    Letter,
    /// A word by itself: punctuation, emoji and Chinese characters.
    Single,
    /// Belongs to the character before it and is not read: accents and emoji modifiers.
    Mark,
    /// Neither read nor a separator: control and zero-width characters.
    Invisible,
}

#[inline]
pub(super) fn role(character: char) -> Role {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Role::Letter,
        ' ' | '\t'..='\r' => Role::Space,
        '!'..='~' => Role::Single,
        _ => role_beyond_printable_ascii(character),
    }
}

fn role_beyond_printable_ascii(character: char) -> Role {
    match u32::from(character) {
        _ if character.is_whitespace() => Role::Space,
        0x0..=0x9F
        | 0xAD
        | 0x200B..=0x200F
        | 0x202A..=0x202E
        | 0x2060..=0x206F
        | 0xFEFF
        | 0xFFFD => Role::Invisible,
        0x300..=0x36F
        | 0x1AB0..=0x1AFF
        | 0x1DC0..=0x1DFF
        | 0x20D0..=0x20FF
        | 0xFE00..=0xFE0F
        | 0xFE20..=0xFE2F => Role::Mark,
        // Skin tones, and the tags that spell regional flags.
        0x1F3FB..=0x1F3FF | 0xE0020..=0xE007F => Role::Mark,
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2FA1F => Role::Single,
        _ if character.is_alphanumeric() => Role::Letter,
        _ => Role::Single,
    }
}

pub(super) fn is_emoji(character: char) -> bool {
    matches!(u32::from(character), 0x2600..=0x27BF | 0x2B50 | 0x1F1E6..=0x1FAFF)
}

pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
