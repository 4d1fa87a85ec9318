//! What is on the shelves.

pub struct Book {
    pub id: &'static str,
    pub title: &'static str,
    pub genre: &'static str,
    pub pages: u32,
}

pub const BOOKS: [Book; 4] = [
    Book { id: "B001", title: "The Time Machine", genre: "science fiction", pages: 118 },
    Book { id: "B002", title: "The War of the Worlds", genre: "science fiction", pages: 192 },
    Book { id: "B003", title: "The Moonstone", genre: "mystery", pages: 528 },
    Book { id: "B004", title: "Treasure Island", genre: "adventure", pages: 240 },
];
