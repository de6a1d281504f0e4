import { describeTile } from "./tile.js";

document.title = await describeTile().catch(String);
