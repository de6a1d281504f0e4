declare module "*.worker.js" {
  export function serve(endpoint: MessagePort): Promise<void>;
}
