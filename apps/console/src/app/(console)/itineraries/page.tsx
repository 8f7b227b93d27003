export { ItinerariesPage as default } from '@/itineraries/itineraries-page.tsx';
