import { load } from "tagtone";

const model = await load();
document.body.textContent = `${model.info.kernel} ${model.polarity("The pizza was delicious.", "pizza")?.polarity}`;
