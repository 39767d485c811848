export async function callJsonApi(endpoint, data) {
  const response = await fetch(`/api/${endpoint}`, { method: "POST", body: JSON.stringify(data) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
