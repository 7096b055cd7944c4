// AssemblyScript: where the operands of the plain passes lie. src/kalman/room.ts describes them and sets these.
// Addresses and strides are in bytes. Events are counted from the start of the chunk that the room holds.

// biome-ignore-all lint/style/useConst: the host assigns these

/** The bytes of one vector, which has an even number of entries. */
export let width: i32 = 0;
/** Whether every transition is block diagonal in tiles of 2 × 2. */
export let paired: i32 = 0;
/** `width` if each request's product is kept, and 0 if they overwrite one another. */
export let productStride: i32 = 0;

export let bands: i32 = 0;
export let loadings: i32 = 0;
export let offsets: i32 = 0;
export let noises: i32 = 0;
export let table: i32 = 0;
export let moves: i32 = 0;

export let forward: i32 = 0;
export let backward: i32 = 0;
export let scratch: i32 = 0;
export let tally: i32 = 0;
export let cursor: i32 = 0;

export let values: i32 = 0;
export let channels: i32 = 0;
export let gains: i32 = 0;

export let askedEvents: i32 = 0;
export let askedChannels: i32 = 0;
export let means: i32 = 0;
export let variances: i32 = 0;
export let magnitudes: i32 = 0;
export let spreads: i32 = 0;
export let products: i32 = 0;
