use core::fmt;
use core::iter::FusedIterator;
use core::str::FromStr;

use smallvec::SmallVec;

/// A character that stands for no tile or key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {symbol:?} is not {expected}")]
pub struct SymbolError {
    column: usize,
    symbol: char,
    expected: &'static str,
}

impl SymbolError {
    pub(super) fn new(symbol: char, expected: &'static str) -> Self {
        Self { column: 1, symbol, expected }
    }

    /// The character.
    #[must_use]
    pub fn symbol(&self) -> char {
        self.symbol
    }

    /// Its place in the text, counted in characters from 1.
    #[must_use]
    pub fn column(&self) -> usize {
        self.column
    }
}

/// The number of a key, and of the doors that it opens. The first 26 are written `a` to `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Key(pub u16);

impl Key {
    /// The lowercase letter of one of the first 26 keys.
    #[must_use]
    pub fn letter(self) -> Option<char> {
        ('a'..='z').nth(self.index())
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// From a lowercase letter.
impl TryFrom<char> for Key {
    type Error = SymbolError;

    fn try_from(symbol: char) -> Result<Self, SymbolError> {
        match u8::try_from(symbol) {
            Ok(letter @ b'a'..=b'z') => Ok(Self((letter - b'a').into())),
            _ => Err(SymbolError::new(symbol, "a key, `a` to `z`")),
        }
    }
}

/// Its letter, or else its number in brackets, such as `[26]`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.letter() {
            Some(letter) => letter.fmt(f),
            None => write!(f, "[{}]", self.0),
        }
    }
}

/// A set of keys.
///
/// ```
/// use gridwave::{Key, KeySet};
///
/// let mut keys: KeySet = "cz".parse()?;
/// keys.insert(Key(0));
/// assert!(keys.contains(Key::try_from('z')?));
/// assert_eq!(keys.to_string(), "acz");
/// # Ok::<(), gridwave::SymbolError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct KeySet {
    /// A bit a key. The last word is never 0, so that equal sets have equal words.
    words: SmallVec<[u64; 2]>,
}

impl KeySet {
    /// No keys.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether `key` is in the set.
    #[must_use]
    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        self.words.get(key.index() / 64).is_some_and(|word| word >> (key.0 % 64) & 1 == 1)
    }

    /// Adds `key`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Key) -> bool {
        let is_new = !self.contains(key);
        if is_new {
            self.words.resize(self.words.len().max(key.index() / 64 + 1), 0);
            self.words[key.index() / 64] |= 1 << (key.0 % 64);
        }
        is_new
    }

    /// Takes `key` out, and tells whether it was there.
    pub fn remove(&mut self, key: Key) -> bool {
        let was_held = self.contains(key);
        if was_held {
            self.words[key.index() / 64] ^= 1 << (key.0 % 64);
            self.words.truncate(self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        }
        was_held
    }

    /// The number of keys.
    #[must_use]
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are no keys.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The keys, lowest first.
    pub fn iter(&self) -> KeySetIter<'_> {
        KeySetIter { words: &self.words, index: 0, left: self.words.first().copied().unwrap_or(0) }
    }
}

impl<'a> IntoIterator for &'a KeySet {
    type Item = Key;
    type IntoIter = KeySetIter<'a>;

    fn into_iter(self) -> KeySetIter<'a> {
        self.iter()
    }
}

/// The keys of a set, lowest first, from [`KeySet::iter`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct KeySetIter<'a> {
    words: &'a [u64],
    index: usize,
    /// The keys of the word at `index` that are still to come.
    left: u64,
}

impl Iterator for KeySetIter<'_> {
    type Item = Key;

    fn next(&mut self) -> Option<Key> {
        while self.left == 0 {
            self.left = *self.words.get(self.index + 1)?;
            self.index += 1;
        }
        let number = 64 * self.index + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        u16::try_from(number).ok().map(Key)
    }
}

impl FusedIterator for KeySetIter<'_> {}

impl Extend<Key> for KeySet {
    fn extend<I: IntoIterator<Item = Key>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}

impl FromIterator<Key> for KeySet {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut set = Self::new();
        set.extend(keys);
        set
    }
}

/// Lowercase letters, in any order. Blanks are skipped, and `0` alone is no keys, as in a keys file.
impl FromStr for KeySet {
    type Err = SymbolError;

    fn from_str(text: &str) -> Result<Self, SymbolError> {
        let symbols = (1..).zip(text.chars()).filter(|(_, symbol)| !symbol.is_whitespace());
        let keys = symbols
            .map(|(column, symbol)| Key::try_from(symbol).map_err(|error| SymbolError { column, ..error }));
        if text.trim() == "0" { Ok(Self::new()) } else { keys.collect() }
    }
}

/// Each key in turn, with nothing between.
impl fmt::Display for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|key| write!(f, "{key}"))
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeySet({self})")
    }
}

/// As a sequence of key numbers.
#[cfg(feature = "serde")]
impl serde::Serialize for KeySet {
    fn serialize<W: serde::Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        // Collected, because some formats must know the length first.
        self.iter().collect::<alloc::vec::Vec<_>>().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for KeySet {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        alloc::vec::Vec::<Key>::deserialize(deserializer).map(Self::from_iter)
    }
}
