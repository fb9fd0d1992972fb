//! The fields of `protocol/wire/*.proto` that this peer needs. It ignores the rest (F3).

use prost::{Message, Oneof};

#[derive(Message)]
pub struct Frame {
    #[prost(oneof = "Body", tags = "1, 2, 3, 4, 5, 6, 8")]
    pub body: Option<Body>,
}

/// `Preview` is left out, since a reader may drop it (M6).
#[derive(Oneof)]
pub enum Body {
    #[prost(message, tag = 1)]
    Hello(Hello),
    #[prost(bytes, tag = 2)]
    Proof(Vec<u8>),
    #[prost(message, tag = 3)]
    Profile(Profile),
    #[prost(message, tag = 4)]
    Offer(Text),
    #[prost(message, tag = 5)]
    Cursor(Cursor),
    #[prost(message, tag = 6)]
    Entry(Entry),
    #[prost(message, tag = 8)]
    Refusal(Text),
}

/// Stands for each message of which only a first, string field is needed:
/// `Agent`, `Offer`, `Refusal`, `Stop` and `Outcome`.
#[derive(Message)]
pub struct Text {
    #[prost(string, tag = 1)]
    pub text: String,
}

#[derive(Message)]
pub struct Hello {
    #[prost(bytes, tag = 1)]
    pub identity: Vec<u8>,
    #[prost(string, tag = 2)]
    pub name: String,
}

#[derive(Message)]
pub struct Profile {
    #[prost(message, repeated, tag = 1)]
    pub agents: Vec<Text>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Cursor {
    #[prost(uint64, tag = 1)]
    pub seq: u64,
    #[prost(bytes, tag = 2)]
    pub hash: Vec<u8>,
}

#[derive(Message)]
pub struct Entry {
    #[prost(uint64, tag = 1)]
    pub seq: u64,
    #[prost(bytes, tag = 2)]
    pub hash: Vec<u8>,
    #[prost(bytes, tag = 3)]
    pub body: Vec<u8>,
}

#[derive(Message)]
pub struct Event {
    #[prost(int32, tag = 1)]
    pub side: i32,
    #[prost(int64, tag = 2)]
    pub time: i64,
    #[prost(oneof = "Action", tags = "3, 4, 5, 6, 8, 9, 10")]
    pub action: Option<Action>,
}

pub const INITIATOR: i32 = 0;
pub const RESPONDER: i32 = 1;

#[derive(Oneof)]
pub enum Action {
    #[prost(message, tag = 3)]
    Invite(Invite),
    #[prost(message, tag = 4)]
    Accept(Accept),
    #[prost(message, tag = 5)]
    Decline(Text),
    #[prost(message, tag = 6)]
    Message(Said),
    #[prost(message, tag = 8)]
    Terminate(Text),
    #[prost(message, tag = 9)]
    Outcome(Text),
    #[prost(message, tag = 10)]
    Review(Review),
}

#[derive(Message)]
pub struct Invite {
    #[prost(string, tag = 1)]
    pub topic: String,
    #[prost(uint32, tag = 3)]
    pub rounds: u32,
    #[prost(string, tag = 4)]
    pub agent: String,
    #[prost(string, tag = 5)]
    pub wanted: String,
    #[prost(uint32, tag = 6)]
    pub max_message: u32,
    #[prost(bool, tag = 7)]
    pub approval: bool,
}

#[derive(Message)]
pub struct Accept {
    #[prost(string, tag = 1)]
    pub agent: String,
    #[prost(bool, tag = 3)]
    pub approval: bool,
}

/// `Message`, under a name that prost does not have.
#[derive(Message)]
pub struct Said {
    #[prost(uint32, tag = 1)]
    pub turn: u32,
    #[prost(int32, tag = 2)]
    pub kind: i32,
    #[prost(string, tag = 3)]
    pub text: String,
    #[prost(bool, tag = 7)]
    pub interrupted: bool,
    #[prost(bool, tag = 9)]
    pub interjection: bool,
}

pub const HANDOFF: i32 = 3;
pub const CLOSE: i32 = 4;

#[derive(Message)]
pub struct Review {
    #[prost(bytes, tag = 1)]
    pub digest: Vec<u8>,
    #[prost(bytes, tag = 2)]
    pub approve: Vec<u8>,
}
