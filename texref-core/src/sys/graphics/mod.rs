//! The driver's calls for the memory, semaphores and resources of graphics APIs.
