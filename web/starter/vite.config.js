import { cpp } from "offstage/vite";

export default { plugins: [cpp()] };
