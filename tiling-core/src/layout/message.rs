//! Error messages built at compile time, where `format!` cannot run.

const CAPACITY: usize = 512;

/// The text of a failed compile-time check. What exceeds the capacity is dropped.
#[derive(Debug)]
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    /// Starts a message.
    pub const fn new(text: &str) -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }.text(text)
    }

    /// Appends text.
    #[must_use]
    pub const fn text(mut self, text: &str) -> Self {
        if text.len() <= CAPACITY - self.len {
            let free = self.bytes.split_at_mut(self.len).1;
            free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    /// Appends a number in decimal.
    #[must_use]
    pub const fn number(self, number: i128) -> Self {
        if number < 0 { self.text("-") } else { self }.digits(number.unsigned_abs())
    }

    /// Appends a size, an offset or a length.
    #[must_use]
    pub const fn count(self, count: usize) -> Self {
        self.digits(count as u128)
    }

    const fn digits(self, number: u128) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        if number < 10 { self } else { self.digits(number / 10) }
            .text(DIGITS[(number % 10) as usize])
    }

    /// The text so far.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

/// The outcome of a compile-time check: what is wrong, if anything.
pub type Fault = Option<Message>;

/// Fails the build with `fault`, if there is one, and points at the caller.
#[track_caller]
pub const fn report(fault: Fault) {
    if let Some(message) = fault {
        panic!("{}", message.as_str());
    }
}
