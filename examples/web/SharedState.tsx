export interface ShopState {
  cart?: { items: { id: string; name: string; price: number }[]; total: number };
  citations?: { id: string; claim: string; verdict: string; sources: unknown[] }[];
}

export function SharedState({ state: { cart, citations } }: { state: ShopState }) {
  return (
    <aside className="state" aria-label="Shared state">
      <h2>Shared state</h2>
      {!cart && !citations && <small>Nothing yet</small>}
      {cart?.items.map(({ id, name, price }) => (
        <p key={id}>
          {name} <span>${price}</span>
        </p>
      ))}
      {cart && (
        <p className="total">
          Total <span>${cart.total}</span>
        </p>
      )}
      {citations?.map(({ id, claim, verdict, sources }) => (
        <div key={id}>
          <p>{claim}</p>
          <small>
            {verdict} · {sources.length} sources
          </small>
        </div>
      ))}
    </aside>
  );
}
