export function createStore(name, model) {
  Alpine.store(name, model);
  return Alpine.store(name);
}
