mod floods;
mod misbehaving;
mod queries;
mod router;
mod terrain;
mod traps;
