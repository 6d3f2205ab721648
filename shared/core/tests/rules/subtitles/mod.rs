mod captions;
mod collisions;
mod cut_off;
mod karaoke;
mod missing;
mod unreadable;
mod wrong;
