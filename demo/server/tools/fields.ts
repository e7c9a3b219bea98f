import { z } from 'zod';
import type { Entity } from '../data.ts';
import { idOf } from './tool.ts';

export const amount = (what: string): z.ZodNumber =>
  z.number().min(0).describe(`${what}, in the account's currency`);
export const address = z.url().describe('Full URL; may hold tracker tokens such as {subid}');
export const country = z.string().length(2).describe('ISO 3166 country code, such as FR');
export const dailyCap = z.int().min(0).describe('Conversions accepted per day');
export const entries = z.array(z.string()).describe('Values to block');
export const paths = z
  .array(z.object({ landing_id: idOf('landing'), offer_id: idOf('offer'), weight: z.int().min(0).max(100) }))
  .min(1)
  .describe('Landing and offer pairs, each with its share of the traffic');

const event = z.enum(['click', 'lead', 'conversion']).describe('The event that counts');
const windowDays = z.int().min(1).max(365).describe('How many days to look back');
const condition = {
  metric: z.enum(['roi', 'profit', 'spend', 'epc', 'conversions']).describe('The figure to watch'),
  operator: z.enum(['below', 'above']),
  threshold: z.number().describe('The value that triggers it'),
};

interface EntityFields {
  about: string;
  editable: z.ZodRawShape;
  /** Given at creation; afterwards only a dedicated tool changes them. */
  initial?: z.ZodRawShape;
}

export const entityFields: Record<Entity, EntityFields> = {
  campaign: {
    about: 'A campaign buys traffic from one source, and carries its spend, revenue, profit, ROI and EPC.',
    editable: { daily_budget: amount('Daily budget') },
    initial: {
      country,
      device: z.enum(['mobile', 'desktop']),
      bid: amount('Bid per click'),
      offer_id: idOf('offer'),
      landing_id: idOf('landing'),
      flow_id: idOf('flow'),
      traffic_source_id: idOf('traffic_source'),
      domain_id: idOf('domain'),
    },
  },
  offer: {
    about: "An offer is an advertiser's page that pays for each conversion.",
    editable: { payout: amount('Payout per conversion'), daily_cap: dailyCap, network_id: idOf('network') },
    initial: { url: address },
  },
  landing: {
    about: 'A landing is the page that a visitor sees before the offer.',
    editable: { url: address, language: z.string().describe('Language code, such as fr') },
  },
  flow: { about: 'A flow splits visitors between landings and offers.', editable: { paths } },
  traffic_source: {
    about: 'A traffic source is an ad platform where clicks are bought.',
    editable: { cost_model: z.enum(['cpc', 'cpm', 'cpa', 'revshare']).describe('How the platform charges') },
  },
  network: {
    about: 'An affiliate network supplies offers and reports their conversions.',
    editable: { currency: z.enum(['EUR', 'USD', 'GBP', 'CHF']), postback_url: address },
  },
  domain: {
    about: 'A domain serves tracking links.',
    editable: { hostname: z.string().describe('Such as go.example.com'), force_https: z.boolean() },
  },
  rule: {
    about: 'A rule acts on campaigns unattended, once enabled.',
    editable: { ...condition, action: z.enum(['pause', 'notify', 'raise_budget', 'lower_bid']) },
  },
  audience: {
    about: 'An audience gathers visitors for retargeting.',
    editable: { campaign_id: idOf('campaign'), event, window_days: windowDays },
  },
  postback: {
    about: 'A postback reports conversions to a traffic source, server to server.',
    editable: { url: address, traffic_source_id: idOf('traffic_source') },
  },
  pixel: {
    about: "A pixel sends events to an ad platform's conversion API.",
    editable: {
      traffic_source_id: idOf('traffic_source'),
      external_id: z.string().describe("The platform's own id"),
      event,
    },
  },
  webhook: { about: 'A webhook posts events to another service.', editable: { url: address, event } },
  alert: {
    about: 'An alert fires once when a figure crosses a threshold, then cools down.',
    editable: { ...condition, cooldown_minutes: z.int().min(1) },
  },
  tag: {
    about: 'A tag labels campaigns and offers.',
    editable: { color: z.enum(['green', 'orange', 'red', 'blue']) },
  },
  blacklist: {
    about: 'A blacklist keeps unwanted traffic out.',
    editable: { kind: z.enum(['zone', 'ip', 'referrer', 'user_agent']), entries },
  },
  saved_report: {
    about: 'A saved report remembers a grouping and a period.',
    editable: { group_by: z.enum(['country', 'device', 'offer', 'traffic_source']), window_days: windowDays },
  },
};
