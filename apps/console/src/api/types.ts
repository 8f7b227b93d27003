import type { inferRouterOutputs } from '@trpc/server';
import type { AppRouter } from 'tower-api';

export type Outputs = inferRouterOutputs<AppRouter>;

export type Me = Outputs['auth']['me'];
export type Role = Me['role'];
export type FactoryStatus = Outputs['factories']['status'];
export type InboxItem = Outputs['inbox']['list']['items'][number];
export type ItinerarySummary = Outputs['itineraries']['list']['items'][number];
export type Itinerary = Outputs['itineraries']['show'];
export type Flight = Itinerary['flights'][number];
export type Report = Itinerary['reports'][number];
export type Run = Outputs['runs']['list']['items'][number];
export type Cost = Run['cost'];
export type CostReport = Outputs['factories']['costs'];
export type Graph = Outputs['versions']['graph'];
export type Version = Outputs['versions']['show'];
export type TranscriptPage = Outputs['runs']['transcript'];
