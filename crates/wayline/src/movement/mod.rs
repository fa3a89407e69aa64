//! How agents get where they want to go. Each folder is one way of moving.
//!
//! A new way is a folder that implements [`Movement`](crate::agents::Movement), and a line in each phase of
//! [`Crowd`](crate::crowd::Crowd)'s tick.

pub(crate) mod cells;
