// Dealers' statistics by brute force, from the rules in docs/dealers.md. It shares no code with the product.

export const dateIn = (timeZone) => new Intl.DateTimeFormat('en-CA', { timeZone }).format;

export function datesOf(from, to) {
  const dates = [];
  for (let at = Date.parse(from); at <= Date.parse(to); at += 86_400_000)
    dates.push(new Date(at).toISOString().slice(0, 10));
  return dates;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** One `{ at, views }` for each running total: the views that it added. */
export function modelGains(totals) {
  const sorted = totals.toSorted((one, other) => one.at - other.at || one.views - other.views);
  return sorted.map(({ at, views }, index) => {
    const last = sorted[index - 1]?.views ?? views;
    const restarted = views * 10 < last * 9;
    return { at, views: restarted ? views : Math.max(0, views - last) };
  });
}

function priceBand(price) {
  let band = 0;
  while (1.5 ** (band + 1) <= price) band++;
  return band;
}

const sameName = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true }).compare;
const ALIKE = {
  make: (one, other) => one.make && other.make && sameName(one.make, other.make) === 0,
  model: (one, other) => one.model && other.model && sameName(one.model, other.model) === 0,
  age: (one, other) => one.year - (one.year % 3) === other.year - (other.year % 3),
  price: (one, other) => one.price && other.price && priceBand(one.price) === priceBand(other.price),
};

/** Gives a function from a dealer and a period to the overview. `leads` are `{ id, dealer, ad, at }`. */
export function modelStats({ zone, ads: listed, totals, leads: allLeads }) {
  const dateOf = dateIn(zone);
  const leads = [...new Map(allLeads.map((lead) => [lead.id, { ...lead, date: dateOf(lead.at) }])).values()];
  const named = [...listed.map(({ id, dealer }) => ({ ad: id, dealer })), ...totals, ...leads];
  const pairs = new Map(named.filter(({ ad }) => ad).map((each) => [`${each.dealer}\n${each.ad}`, each]));

  const ads = [...pairs.values()].map(({ dealer, ad: id }) => {
    const isOwn = (each) => each.dealer === dealer && each.ad === id;
    const own = totals.filter(isOwn).sort((one, other) => one.at - other.at || one.views - other.views);
    return {
      ...listed.find((ad) => ad.id === id),
      id,
      dealer,
      first: own[0]?.views ?? 0,
      gains: modelGains(own).map(({ at, views }) => ({ date: dateOf(at), views })),
      leads: leads.filter(isOwn),
      online: own.length > 0 ? datesOf(dateOf(own[0].at), dateOf(own.at(-1).at)) : [],
    };
  });

  const on = (dates, items) => items.filter(({ date }) => dates.includes(date));
  const viewsOn = (dates, ad) => sum(on(dates, ad.gains).map(({ views }) => views));

  return (dealer, from, to) => {
    const dates = datesOf(from, to);
    const online = (ad) => ad.online.filter((date) => dates.includes(date));
    function rates(group) {
      const days = sum(group.map((ad) => online(ad).length));
      const perDay = (count) => (days > 0 ? sum(group.map(count)) / days : null);
      return {
        viewsPerDay: perDay((ad) => viewsOn(online(ad), ad)),
        leadsPerDay: perDay((ad) => on(online(ad), ad.leads).length),
      };
    }
    function benchmark(ad) {
      for (const basis = Object.keys(ALIKE); basis.length > 0; basis.pop()) {
        const similar = ads
          .filter((other) => other.dealer !== dealer && online(other).length > 0)
          .filter((other) => basis.every((trait) => ALIKE[trait](ad, other)));
        if (new Set(similar.map((other) => other.dealer)).size >= 5) return { basis, ...rates(similar) };
      }
      return null;
    }

    const own = ads.filter((ad) => ad.dealer === dealer).sort((one, other) => (one.id < other.id ? -1 : 1));
    const ownLeads = leads.filter((lead) => lead.dealer === dealer);
    const countsOn = (days) => ({
      views: sum(own.map((ad) => viewsOn(days, ad))),
      leads: on(days, ownLeads).length,
    });
    return {
      ...countsOn(dates),
      days: dates.map((date) => ({ date, ...countsOn([date]) })),
      items: own.map((ad) => ({
        id: ad.id,
        views: viewsOn(dates, ad),
        leads: on(dates, ad.leads).length,
        daysOnline: online(ad).length,
        ...rates([ad]),
        total: { views: ad.first + sum(ad.gains.map(({ views }) => views)), leads: ad.leads.length },
        benchmark: benchmark(ad),
      })),
    };
  };
}
