//! The `http` capability.

use std::{fmt, io::Read};

use serde::{Serialize, de::DeserializeOwned};

use crate::contract::{self, Header, Request, host_call};
use crate::{Hub, Reader, Result};

impl Request {
    /// Starts a request. The hub adds the secrets that are granted for its origin.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        let (method, url) = (method.into(), url.into());
        Self { method, url, ..Self::default() }
    }

    /// Has the request fail after this long, while the call goes on.
    pub fn timeout(mut self, time: std::time::Duration) -> Self {
        self.timeout = time.as_millis().clamp(1, u32::MAX.into()) as u32;
        self
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        let (name, value) = (name.into(), value.into());
        self.headers.push(Header { name, value });
        self
    }

    /// Makes a value the body, as JSON.
    pub fn json(mut self, body: impl Serialize) -> Result<Self> {
        self.body = serde_json::to_vec(&body)?;
        Ok(self.header("Content-Type", "application/json"))
    }
}

impl Hub<'_> {
    /// Makes a request. Any status is a [`Response`].
    pub fn fetch(&self, request: Request) -> Result<Response<'_>> {
        let reply = self.request(host_call::Request::Fetch(request))?;
        let contract::Response { status, headers, url } = reply.response.unwrap_or_default();
        let body = Reader::new(self, reply.handle);
        Ok(Response { status, headers, url, body })
    }

    /// Opens the WebSocket at a request's `ws://` or `wss://` URL.
    pub fn dial(&self, request: Request) -> Result<Socket<'_>> {
        let reply = self.request(host_call::Request::Dial(request))?;
        Ok(Socket(Reader::new(self, reply.handle)))
    }
}

/// The answer to a [`Request`], after any redirects.
pub struct Response<'hub> {
    /// Such as 200.
    pub status: u32,
    /// A name may occur more than once.
    pub headers: Vec<Header>,
    /// Where the last redirect led.
    pub url: String,
    /// Arrives as it is read.
    pub body: Reader<'hub>,
}

impl Response<'_> {
    /// Gives the first value of a header, whose name may be in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| header.value.as_str())
    }

    /// Reads the body. A status outside 2xx is a [`StatusError`].
    pub fn text(mut self) -> Result<String> {
        let mut body = Vec::new();
        self.body.read_to_end(&mut body)?;
        let (status, url) = (self.status, self.url);
        let text = String::from_utf8_lossy(&body).into_owned();
        match status {
            200..300 => Ok(text),
            _ => Err(StatusError { status, url, text }.into()),
        }
    }

    /// Decodes the body. A status outside 2xx is a [`StatusError`].
    pub fn json<T: DeserializeOwned>(self) -> Result<T> {
        let url = self.url.clone();
        serde_json::from_str(&self.text()?).map_err(|error| format!("the answer of {url}: {error}").into())
    }
}

/// A response that reports a failure.
#[derive(Debug)]
pub struct StatusError {
    /// Such as 404.
    pub status: u32,
    /// Where the last redirect led.
    pub url: String,
    /// The body.
    pub text: String,
}

impl fmt::Display for StatusError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} answered {}: {:.500}", self.url, self.status, self.text.trim())
    }
}

impl std::error::Error for StatusError {}

/// A WebSocket, which closes when it is dropped.
pub struct Socket<'hub>(Reader<'hub>);

impl Socket<'_> {
    /// Writes a text message.
    pub fn send(&self, text: &str) -> Result<()> {
        self.write(text.into(), false)
    }

    /// Writes a binary message.
    pub fn send_binary(&self, data: &[u8]) -> Result<()> {
        self.write(data.into(), true)
    }

    /// Waits for the next message that is not empty. After a clean close there is none.
    pub fn receive(&self) -> Result<Option<Vec<u8>>> {
        Ok(Some(self.0.next_piece()?).filter(|message| !message.is_empty()))
    }

    fn write(&self, data: Vec<u8>, binary: bool) -> Result<()> {
        let handle = self.0.handle;
        let send = contract::Send { handle, data, binary };
        self.0.hub.request(host_call::Request::Send(send)).map(drop)
    }
}
