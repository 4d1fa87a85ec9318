//! Finds out who waits for a message that is too large to keep, as its bytes go by.

use super::Id;

/// No id that is worth answering is longer.
const MOST_KEPT_BYTES: usize = 1024;

/// What has been seen of one message's outermost members.
#[derive(Default)]
pub(crate) struct Sighting {
    id: Option<Id>,
    is_request: Option<bool>,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The start of the current member.
    member: Vec<u8>,
}

impl Sighting {
    pub fn of(start: &[u8]) -> Self {
        let mut sighting = Self::default();
        sighting.feed(start);
        sighting
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.is_complete() {
                return;
            }
            self.step(byte);
        }
    }

    /// Whether more bytes would tell nothing new.
    pub fn is_complete(&self) -> bool {
        let is_no_object = self.member.first().is_some_and(|&first| first != b'{');
        is_no_object || self.id.is_some() && self.is_request.is_some()
    }

    /// The id under which the sender waits for an answer.
    pub fn request_id(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.is_request != Some(false))
    }

    /// The id under which the receiver waits for this message.
    pub fn response_id(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.is_request == Some(false))
    }

    fn step(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.is_in_string => self.is_escaped = true,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => {}
            b' ' | b'\t' | b'\r' | b'\n' => return,
            b',' | b'}' if self.depth == 1 => {
                if let Some(id) = self.member.strip_prefix(br#"{"id":"#) {
                    self.id = Id::read(id);
                }
                self.member.truncate(1);
                return;
            }
            b':' if self.depth == 1 => match &self.member[..] {
                br#"{"method""# => self.is_request = Some(true),
                br#"{"result""# | br#"{"error""# => self.is_request = Some(false),
                _ => {}
            },
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.member.len() < MOST_KEPT_BYTES {
            self.member.push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outer_id_is_found_wherever_it_stands() {
        let request = br#"{"method": "m", "params": {"id": 1, "a": "\",\"id\":2,"}, "id": "x y"}"#;
        assert_eq!(Sighting::of(request).request_id(), Some(&Id::Text("x y".into())));
        let response = Sighting::of(br#"{"id": 7, "result": {"method": "#);
        assert_eq!((response.request_id(), response.response_id()), (None, Some(&Id::Number(7))));
        assert!(response.is_complete() && !Sighting::of(br#"{"method":"m","a":[1,"#).is_complete());
        assert_eq!(Sighting::of(br#"[{"id":1,"method":"m"},"#).request_id(), None);
    }
}
