import { BadInput, check, load, type Door, type Level } from "latchwork";
import { openPack } from "latchwork/pack";
import { passable } from "latchwork/rules";

const level: Level = await (await load("crypt")).generate(7);
const door: Door = level.doors[0];
export const facing: "north" | "east" | "south" | "west" = door.facing;
export const open: boolean = passable(await (await openPack("a.lwpack")).level(1), door, ["key"]);
export const won: boolean | null = (await check(level)).finishable;
export const row: number | null | undefined = new BadInput("").faults[0].row;

// @ts-expect-error A tile is a number.
export const tile: string = level.tiles[0][0];
// @ts-expect-error A level may have no portals.
export const portals: number = level.portals.length;
