//! Memory that goes back to the mesher that filled it.

use std::ops::{Deref, DerefMut};

use crossbeam_channel::{Receiver, Sender};

/// A vector that, when it is dropped on any thread, offers its memory to its [`Spares`].
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    items: Vec<T>,
    home: Option<Sender<Vec<T>>>,
}

/// The memory of dropped buffers, waiting to be filled again.
#[derive(Debug)]
pub struct Spares<T> {
    sender: Sender<Vec<T>>,
    receiver: Receiver<Vec<T>>,
}

impl<T> Default for Spares<T> {
    fn default() -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(8);
        Self { sender, receiver }
    }
}

impl<T> Spares<T> {
    /// An empty buffer, with the capacity of a dropped one if there is any.
    pub fn take(&self) -> Buffer<T> {
        Buffer {
            items: self.receiver.try_recv().unwrap_or_default(),
            home: Some(self.sender.clone()),
        }
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { items: Vec::new(), home: None }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        /// A freak chunk's buffer is freed, so that it does not end up holding ordinary meshes.
        const LARGEST_KEPT: usize = 192 << 10;

        if let Some(home) = &self.home
            && (1..=LARGEST_KEPT).contains(&(self.items.capacity() * size_of::<T>()))
        {
            self.items.clear();
            // If there are spares enough, or the mesher is gone, the memory is freed.
            let _ = home.try_send(std::mem::take(&mut self.items));
        }
    }
}
