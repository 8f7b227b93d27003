export { ItineraryPage as default } from '@/itineraries/itinerary-page.tsx';
