"""Any game as a PettingZoo environment (`pettingzoo.env`) or an OpenSpiel game (`openspiel.wrap`)."""
