import { describeWork } from "./work.js";

document.title = await describeWork().catch(String);
