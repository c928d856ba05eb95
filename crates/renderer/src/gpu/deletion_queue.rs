//! Keeps replaced objects alive until the GPU has finished with them.

/// Objects that a frame in flight may still use. Each frame has a queue of its own.
#[derive(Default)]
pub(crate) struct DeletionQueue {
    objects: Vec<Box<dyn Send + Sync>>,
}

impl DeletionQueue {
    pub(crate) fn push(&mut self, object: impl Send + Sync + 'static) {
        self.objects.push(Box::new(object));
    }

    /// Takes over all that is in another queue.
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.objects.append(&mut other.objects);
    }

    /// Destroys everything. The queue's frame must have finished.
    pub(crate) fn flush(&mut self) {
        self.objects.clear();
    }
}
