// The keys of the play view, and the help that lists those that the player can use.

import { $, fill, keyRows } from "./dom.js";

// By the key's place on the keyboard, so that WASD is the same shape in every layout.
export const ACTIONS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
  KeyQ: "up-left",
  KeyE: "up-right",
  KeyZ: "down-left",
  KeyC: "down-right",
  KeyF: "flip",
  Enter: "enter",
  Space: "jump",
  KeyJ: "air_jump",
  KeyK: "wall_jump",
  KeyL: "dash",
  Escape: "cancel",
  Backspace: "undo",
  KeyU: "undo",
  KeyR: "restart",
};

/** The further moves of side view, and the colour of the landings that need each. */
export const MOVES = {
  air_jump: { key: "J", noun: "an air jump", colour: "#b52fd1" },
  wall_jump: { key: "K", noun: "a wall", colour: "#0d8a5a" },
  dash: { key: "L", noun: "a dash", colour: "#e06a00" },
};

const WALKING = {
  top: [["← ↑ ↓ →", "Walk, or W A S D"]],
  side: [
    ["← →", "Walk"],
    ["↑ ↓", "Climb or drop"],
    ["Space", "Aim a jump with the arrows, then leap"],
  ],
};

/** `moves` are the further moves that the player has now. */
export function showControls({ movement, portals, entities }, moves) {
  const rows = [
    ...WALKING[movement.view ?? "top"],
    movement.diagonal && ["Q E Z C", "Walk diagonally"],
    ...moves.map((move) => [MOVES[move].key, `Aim a jump that needs ${MOVES[move].noun}`]),
    portals.length && ["Enter", "Take the stairs or portal"],
    entities.some(({ kind }) => kind === "switch") && ["F", "Flip a switch"],
    ["U", "Undo a move"],
    ["R", "Start again"],
  ];
  fill($("play-keys"), keyRows(rows.filter(Boolean)));
}
