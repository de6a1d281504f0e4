export default function echo(number) {
  return number;
}
