//! Searches, checked against a simple Dijkstra that shares no code with them.

mod algorithms;
mod cases;
mod exactness;
mod files;
mod graphs;
mod reference;
